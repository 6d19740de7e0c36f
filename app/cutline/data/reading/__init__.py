"""Files to columns of text: formats, layout, rows and joins."""
