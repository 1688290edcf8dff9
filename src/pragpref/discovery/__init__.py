"""Finding features in the reasons that people give."""
