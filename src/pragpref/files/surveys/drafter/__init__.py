"""All the guessing: from a table's headers and cells to a `Survey`.

`layouts` finds which columns or rows make up each option, and is where a new layout goes.
`option_search` reads wide headers for it, and `long_tasks` groups rows. The other roles are then
found once for all layouts, on the long table: in `people`, `answer_columns`, `text_columns`,
`feature_columns`, `codes` and `fact_columns`.
"""
