"""The SQLite database, and the records that it holds."""
