"""An OpenStreetMap extract: reading it, indexing it, and running queries on it."""
