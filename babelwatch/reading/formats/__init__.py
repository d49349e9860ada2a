"""A module per file format. Each gives a `FileTable` of text cells."""
