"""Reading what was found: guarded fetching, pages and PDFs as Markdown, passages and quotes."""
