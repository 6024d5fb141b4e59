"""Pages of text, tables and charts, and the files that they are drawn into."""
