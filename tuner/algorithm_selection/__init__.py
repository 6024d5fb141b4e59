"""Learning which algorithm suits an instance."""
