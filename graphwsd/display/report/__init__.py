"""The self-contained HTML report. The page is in `templates/report/`."""
