"""From YAML files, overrides and keywords to checked settings."""
