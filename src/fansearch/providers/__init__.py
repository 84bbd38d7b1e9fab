"""One file per search service. Pure: requests are built and replies parsed, never sent."""
