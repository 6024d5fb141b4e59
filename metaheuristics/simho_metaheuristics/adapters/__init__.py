"""Users' own functions and programs."""
