"""Second step: tell the main content from the clutter around it."""
