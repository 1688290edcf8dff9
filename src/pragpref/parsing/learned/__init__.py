"""The trainable backend: a small network over a tuned sentence encoder and the lexicon.

A `tagger` reads each sentence. `predictors` adds the lexicon's reading and the differences between
the options, `stance_layer` weighs it all, `reader` makes parses, and `storage` keeps the weights.
Saved parsers have a weight for each predictor, so a new one goes at the end of their list.
"""
