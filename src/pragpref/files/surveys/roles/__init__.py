"""Which column of a table holds what: as a schema declares it, or as the cells show it."""
