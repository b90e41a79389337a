"""The value net."""
