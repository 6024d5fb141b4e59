"""The goal `solve`: the best solution of one problem."""
