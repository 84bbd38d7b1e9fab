"""How well PDFs are read: their order, tables, headings and words."""
