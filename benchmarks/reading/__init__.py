"""How well and how fast pages and PDFs become Markdown. See benchmarks/README.md."""
