"""A file for each command, each a thin shell over a public function."""
