"""The contracts between problems, heuristics and whatever drives them."""
