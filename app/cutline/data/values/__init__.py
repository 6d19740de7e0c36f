"""Columns of text to numbers, dates, categories and outcomes."""
