"""From a question to a query: the encoder-decoder, or an LLM."""
