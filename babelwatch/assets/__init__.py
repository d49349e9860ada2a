"""The assets, a module per subject. Each reads, calls the library, and yields rows; see docs/architecture.md."""
