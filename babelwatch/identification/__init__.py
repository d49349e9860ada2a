"""Which language each word and line of a text is in."""
