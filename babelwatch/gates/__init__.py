"""Release gates: holding the results to the rules in the settings, and telling CI."""
