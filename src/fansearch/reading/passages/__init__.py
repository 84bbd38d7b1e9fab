"""Parts of a text: where it may be cut, which parts answer a query, and where a quote is."""
