"""Reading and writing CSV, as tools and spreadsheets have it."""
