"""The goal `tune`: the configuration that is best on average."""
