"""Intervals, rank tests and the elimination of racers."""
