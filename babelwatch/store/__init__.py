"""The home folder and the Parquet tables in it."""
