"""How alike languages are, by each source."""
