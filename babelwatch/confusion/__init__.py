"""How far replies leave the language that was asked for."""
