"""What `simho dashboard` wraps around optuna-dashboard."""
