"""Saving and reopening analyses in the window, and keeping work safe from a crash."""
