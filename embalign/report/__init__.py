"""Results to figures, tables and methods text."""
