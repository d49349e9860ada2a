"""What the service watches: files, endpoints, and which models are news."""
