"""Training the semantic parser: from pairs, from gold answers, or from ticks."""
