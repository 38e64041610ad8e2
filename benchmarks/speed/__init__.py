"""Time and memory, against other tools and against an earlier release."""
