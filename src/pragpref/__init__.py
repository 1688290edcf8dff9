"""Learn what a person wants from a few choices and the reasons they give."""
