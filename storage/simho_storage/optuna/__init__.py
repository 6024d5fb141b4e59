"""Reading and writing Optuna's own schema."""
