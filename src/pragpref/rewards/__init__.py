"""From choices and mentions to reward models."""
