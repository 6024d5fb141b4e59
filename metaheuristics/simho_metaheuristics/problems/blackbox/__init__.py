"""A user's own problem: a Python function or a program."""
