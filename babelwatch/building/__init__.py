"""Building a suite from a policy: a grid of prompts and a rubric for each, checked and kept in the user's own files."""
