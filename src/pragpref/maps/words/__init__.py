"""Finding names, kinds of place and amounts in a question, before it is parsed."""
