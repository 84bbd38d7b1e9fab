"""How well and how fast pages and PDFs become Markdown. See docs/extraction.md."""
