"""The HTTP service: the native API, other services' APIs, MCP, metrics and a page."""
