"""The offline backend: the schema's words and general English, with no model.

`reader` runs the steps: `language` (whether it is English), `vocabulary` (phrases), `binding`
(which adjective or amount belongs to which feature), `clauses` (clauses and list items), `options`
(which option is spoken of), `attitudes` (for or against), `tradeoffs` (what is not a wish),
`priorities` (what comes first), `directions` (which way, if that is sure), `stances`
(mentions) and `signs` (an emoji beside a bare value).
"""
