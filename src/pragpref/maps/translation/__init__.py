"""Translating German questions, and adapting the translation from feedback."""
