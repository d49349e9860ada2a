"""The files of recorded replies that a home remembers."""
