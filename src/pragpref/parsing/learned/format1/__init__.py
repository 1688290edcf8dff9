"""Trained parsers of format 1: linear weights over an English encoder's similarities.

They are still read and trained further, so the meaning of each signal here must never change.
"""

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
