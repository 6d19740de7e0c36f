"""Which column plays which role, from names and values."""
