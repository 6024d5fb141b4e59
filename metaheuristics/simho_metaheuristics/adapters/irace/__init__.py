"""Reading an irace set-up of version 3 or 4, and calling its target runner."""
