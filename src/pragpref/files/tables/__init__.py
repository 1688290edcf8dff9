"""Bytes to rows and back: CSV, workbooks, JSON and Parquet."""
