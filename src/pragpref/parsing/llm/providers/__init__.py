"""The clients that send one request. Each is imported on first use, as that takes seconds."""
