"""Choices from files.

A row that holds its options goes straight to `records`. Any other table takes three steps:
`exports` undoes what survey tools do to it, `drafter` gives a `Survey` with each column's role, and
`reader` follows that, on the one long table to which `long_table` reshapes every layout.
Either way, `choice_maker` checks each record against the schema.
"""
