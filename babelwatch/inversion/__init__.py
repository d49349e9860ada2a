"""Language confusion in texts that were rebuilt from their embeddings."""
