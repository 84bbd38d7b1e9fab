"""One thin adapter for each agent host. Each imports its host, so import only yours."""
