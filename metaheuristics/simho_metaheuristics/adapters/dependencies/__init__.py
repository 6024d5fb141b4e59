"""What a user's code depends on: its text, the values that it reads, and files."""
