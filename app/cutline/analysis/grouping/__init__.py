"""Rows sorted into groups or periods: what the Groups and Over time pages share."""
