"""Lawrence's experiments on NLmaps. It is non-commercial, so nothing that they train is kept."""
