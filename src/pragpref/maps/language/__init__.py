"""The query language of NLmaps: its syntax, its tokens, and its meaning in words."""
