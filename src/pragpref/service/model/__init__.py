"""The reward model behind the routes: keeping it fitted, and reading results off it."""
