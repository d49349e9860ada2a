"""The Language Confusion Benchmark (LCB) of Marchisio et al. (2024)."""
