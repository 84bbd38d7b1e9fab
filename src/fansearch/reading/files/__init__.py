"""Office files, e-books, CSV, notebooks and feeds. Only `types` is imported before one is read."""
