"""The papers' protocols, rerun."""
