"""Reading what a program printed: the right number, a failed run, or a stop."""
