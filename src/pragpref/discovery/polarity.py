"""Whether a word names a merit or a fault, from whom raters say it of."""

import re
from collections.abc import Iterable

from pragpref.core.query import Query
from pragpref.discovery.clusters import any_of
from pragpref.parsing.references import references

# What turns a merit into its lack, before the word ("poor grammar") or after it ("grammar errors").
_LACK_BEFORE = re.compile(
    r"(?i)n['’]?t\b|\b(?:no|not|never|without|lack\w*|less|fewer|little|poor\w*|bad\w*|worse|weak\w*"
    r"|fail\w*|miss\w*|hard\w*|off|terrible|incorrect|neither|nothing)\b"
)
_LACK_AFTER = re.compile(r"(?i)(?: \w+){0,2} (?:errors?|mistakes?|issues?|problems?|poor\w*|bad)\b")
_CLAUSE_START = re.compile(r"(?is).*(?:[.;!?]|\b(?:but|while|whereas)\b)")
_FEWEST_USES = 6
_CLEAR_SHARE = 0.65


def is_fault(words: Iterable[str], queries: Iterable[Query]) -> bool:
    """Whether these words are clearly said of the losers, and denied of the winners."""
    pattern = re.compile(any_of(words), re.IGNORECASE)
    faults = []
    for query in queries:
        if use := pattern.search(query.text):
            clause = _CLAUSE_START.match(query.text, 0, use.start())
            start = clause.end() if clause else 0
            before = [each for each in references(query) if start <= each.start < use.start()]
            if before and before[-1].chosen is not None:
                denied = _LACK_BEFORE.search(query.text, before[-1].end, use.start())
                denied = denied or _LACK_AFTER.match(query.text, use.end())
                faults.append(before[-1].chosen == bool(denied))
    return len(faults) >= _FEWEST_USES and sum(faults) >= _CLEAR_SHARE * len(faults)
