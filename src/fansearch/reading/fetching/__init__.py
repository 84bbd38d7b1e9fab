"""From a URL to a document: the guard, HTTP, a browser where needed, and a cache."""
