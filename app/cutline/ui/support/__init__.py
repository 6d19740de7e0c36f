"""Looking after an installation: About, the self-check, and unexpected errors."""
