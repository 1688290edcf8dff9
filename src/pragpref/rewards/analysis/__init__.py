"""What a fitted model tells an analyst."""
