"""`tuner.BatchedStorage`: a faster storage for plain Optuna studies."""
