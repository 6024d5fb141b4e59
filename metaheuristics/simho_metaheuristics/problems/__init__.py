"""Problems: each is immutable and has a domain and a cost."""
