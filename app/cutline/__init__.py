"""Cutline: see what a scoring model does at the top of your list."""

__version__ = "0.1.0"
