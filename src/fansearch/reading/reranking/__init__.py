"""The `rerank` extra: a cross-encoder that reads the query and a passage together."""
