"""What a page says about itself, and what stands in the place of its content."""
