"""Processes that parse, so that no file can stall or crash the caller."""
