"""Rows to choices: layouts, answers, and drafting a schema."""
