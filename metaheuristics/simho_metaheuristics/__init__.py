"""What is solved and what solves it. Knows nothing of studies, Optuna or Hydra."""
