"""Faults under load."""

HEALTHY = ("serper", "searxng")
HEALTHY_SECONDS = 0.1  # the longest that they take
