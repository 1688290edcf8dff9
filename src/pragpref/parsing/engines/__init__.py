"""What takes many rows through a parser: this process, Ray, or a provider's batch API."""
