"""Reports, rows and pictures on their way out of the window."""
