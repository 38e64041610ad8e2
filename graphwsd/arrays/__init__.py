"""Array and sparse-matrix primitives that every higher layer shares."""
