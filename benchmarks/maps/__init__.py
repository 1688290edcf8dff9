"""Benchmarks of `pragpref maps`. The questions are model-written, about OpenStreetMap places."""
