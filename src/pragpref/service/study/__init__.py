"""What participants are shown."""
