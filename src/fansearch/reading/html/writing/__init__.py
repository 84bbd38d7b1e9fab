"""Last step: shape the content for Markdown."""
