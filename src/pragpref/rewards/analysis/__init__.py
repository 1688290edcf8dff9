"""What a fitted model tells an analyst.

`segments.py` divides people by a fact, for `--by`. `grouping.py` finds groups from their answers,
for `pragpref segment`. `estimates.py` averages any statistic, and `frames.py` makes its table.
"""
