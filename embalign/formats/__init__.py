"""Files to spaces and tables, one module a family of formats."""
