"""Whether models confuse languages that are alike, and in what sense alike."""
