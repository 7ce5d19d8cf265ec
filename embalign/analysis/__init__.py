"""The methods, one a module. They take spaces and return numbers."""
