"""First step: reduce the tree to the text that a reader sees, or can ask to see."""
