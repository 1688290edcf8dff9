"""From free text to validated mentions and masks."""
