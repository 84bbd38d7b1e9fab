"""What the demo searches and reads: Python's own documentation, and some samples."""
