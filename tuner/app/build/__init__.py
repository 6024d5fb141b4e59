"""From settings to problems, strategies, goals and the jobs that work on them."""
