"""What whole questions find at an arXiv that takes its query literally."""
