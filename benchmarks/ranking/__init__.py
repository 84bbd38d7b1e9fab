"""Scores ranking and merging against judged data, and measures their cost."""
