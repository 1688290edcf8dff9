"""Where a text refers to the chosen option or to a rejected one: "B", "option 2", "the other".

Options are named by their labels or by position, so A, A1, "response 1" and "the first" are one
option. The tables cover English, German, Spanish, French, Italian, Portuguese, Dutch, Polish,
Russian, Turkish, Chinese, Japanese and Korean. They err toward finding nothing.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pragpref.core.query import Query


class Reference(NamedTuple):
    """A stretch of a text that stands for an option.

    Attributes:
        start: Where it starts, in characters.
        end: Where it ends, exclusive.
        chosen: True for the chosen option, False for a rejected one, and None for an option that
            is named by position when the pick is unknown.
        option: The option's position from 0, or None where the query doesn't tell.
    """

    start: int
    end: int
    chosen: bool | None
    option: int | None


def _any_of(words: str) -> str:
    """A pattern for any of the words. `_` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", r"\x20") + ")"


_OPTION = _any_of(
    """option choice alternative candidate offer item product version model response answer reply
    argument summary text output completion assistant variante? möglichkeit angebot antwort
    opci[oó]n alternativa respuesta choix réponse risposta resposta
    opzione op[çc][aã]o optie opcj[aię] вариант[а-я]{0,2} seçenek"""
)
_LATIN = "A-Za-zÀ-ɏ0-9"
# "The other" and "the second" stand for an option only with no noun after them, unlike "the other
# day" and "the second floor". So they must end a clause, or come before one of these words.
_NOT_A_NOUN = _any_of(
    r"""is isn.?t was wasn.?t are aren.?t were has hasn.?t have had does doesn.?t do don.?t did
    didn.?t would wouldn.?t will won.?t can can.?t cannot could couldn.?t only just costs? weighs
    takes lacks looks looked seems seemed feels felt sounds comes needs gets gives offers charges
    provides uses makes says explains contains includes seem goes
    and but because since as so for with at by
    ist war sind hat hatte kostet wiegt wäre gibt fehlt fehlen nicht zu und aber weil
    es era est[aá] tiene ten[ií]a cuesta pesa parece no me le se y pero porque
    est était a avait co[uû]te pèse fait n ne et mais car
    è ha costa non é tem custa não heeft kost jest ma nie"""
)
_ALONE = _any_of(
    rf"_(?:ones?|(?!choice){_OPTION})\b (?=['’]s\b|_?(?:[,.;:!?)\n]|$)|_{_NOT_A_NOUN}\b)"
)
_ARTICLE = _any_of("the de[rnm]? die das beim im vom el la al del le du au il lo o a het")
_ORDINALS = (
    _any_of("first 1st former erste[nrs]? primer[oa] premi[eè]re? prim[oa] primeir[oa] eerste"),
    _any_of("second 2nd latter zweite[nrs]? segund[oa] deuxi[eè]me second[eoa] tweede"),
    _any_of("third 3rd dritte[nrs]? tercer[oa] troisi[eè]me terz[oa] terceir[oa] derde"),
    _any_of("fourth 4th vierte[nrs]? cuart[oa] quatri[eè]me quart[oa] vierde"),
)
_NUMBERS = ("one", "two", "three", "four")
_CLASSIFIER = "[个個款种種家台把件条只辆间份套部张篇位]"
_REJECTED = _any_of(
    rf"""the_other{_ALONE} other_(?:ones?|{_OPTION}s?) the_others the_alternative{_ALONE}
    the_one_i_(?:didn.?t|did_not)_(?:pick|choose|take) the_(?:one_i_rejected|rejected_one)
    (?:de[rnm]?|die|das|beim|im|vom|het)_andere[n]?(?!_(?:tag|seite|kant)\b)
    (?:el|la|al|del)_otr[oa](?!_(?:día|dia|vez|lado)\b) l['’]autre(?!_(?:jour|fois|côté)\b)
    (?:dell|sull|nell|all|l)['’]altr[oa](?!_(?:giorno|ieri)\b)
    (?:o|a|no|na|do|da)_outr[oa](?!_dia\b)
    tamt[aeo]j? tamten друг(?:ой|ая|ом|ого) diğeri\w* öbürü\w*"""
)
_CHOSEN = _any_of(
    rf"""this_(?:one|{_OPTION}) my_(?:pick|choice) the_one_i_(?:picked|chose|took|went_with)
    the_chosen_one diese[rs]?(?=_(?:ist|hat|kostet)\b) (?:este|esta|éste|ésta)(?=_(?:es|tiene)\b)
    celui-ci celle-ci quest[oa](?=_(?:è|ha)\b)"""
)
_ORDINAL = "|".join(_ORDINALS)
_SPACED = _any_of(
    rf"""{_OPTION}_?#?(?P<label>[1-9](?![.,]?\d)|(?<=_)(?:{"|".join(_NUMBERS)})|(?<=[_#])(?:[b-h]|a(?!_\w)|a(?=_{_NOT_A_NOUN}\b)))
    (?:{_OPTION}_)?[aors](?P<short>[1-9])(?![.,]\d)
    {_ARTICLE}_(?P<ordinal>{_ORDINAL}){_ALONE} (?P<counted>{_ORDINAL})_(?:one|(?!choice){_OPTION})
    (?P<rejected>{_REJECTED}) (?P<chosen>{_CHOSEN})"""
)
_PATTERN = (
    rf"\b(?i:{_SPACED})\b"
    # Any noun that opens a clause and is followed by a number and a verb: "Hotel 2 is cheaper".
    r"|(?:^|(?<=[.,;!?] )|(?<=\bbut )|(?<=\band ))(?i:(?!only|just|about|over|under|maybe|even)"
    r"[a-z]{4,} #?(?P<noun_label>[1-9])(?= (?:is|was|has|had|does|did)(?:n.?t)?\b))"
    r"|(?<!\w)#(?P<hash_label>[1-9])(?= (?:is|was|has|had|does|did)(?:n.?t)?\b)"
    rf"|(?<![{_LATIN}])(?P<letter>[A-Hb])(?![{_LATIN}])"
    r"|(?:选项|選項|方案|選択肢|옵션) ?(?P<cjk_label>[1-9一二三四])"
    rf"|第(?P<cjk_ordinal>[1-4一二三四]){_CLASSIFIER}"
    rf"|(?P<cjk_rejected>另外?[一那]{_CLASSIFIER}|もう[一片]方|다른 [쪽것건])"
    rf"|(?P<cjk_chosen>[这這]{_CLASSIFIER}|こっち|こちら|이쪽)"
)
# It starts with the character before the word, as a fixed set lets the search skip ahead.
_MAY_REFER = re.compile(
    r"""[ \n\t(\[/,.;:!?"'*#-]
    (?: [A-Hb]\b | [ac-h](?:\ is|\ was|\ has|\ ?[^\w ]|$) | [A-Za-z]*+[1-9](?![0-9])
      | [Oo](?i:ther|ne) | [Ff](?i:irst|our|ormer) | [Tt](?i:hi[rs]|wo|hree) | [Ss](?i:econd)
      | [Ll](?i:atter) | [Aa](?i:ltern) | [Rr](?i:eject) | [Cc](?i:hosen|hoice) | [Pp](?i:ick) )""",
    re.VERBOSE,
)
# A label that is a plain word, such as "Right", needs more than its spelling to name an option.
_NAMING_BEFORE = re.compile(r"\b(?:than|over|chose|picked|prefer|on) (?:the )?$", re.IGNORECASE)
_LINKING_BEFORE = re.compile(r"\b(?:is|was|are|were|be|not|just|feels|felt|seems) $", re.IGNORECASE)
# Letters that are grades, sizes or parts of a name: "vitamin C", "USB-C", "A+", "B&B", "A/C".
_NOT_AN_OPTION_BEFORE = re.compile(
    r"(?:\b(?:vitamin|grade|class|klasse|type|usb|band|rating|rated|size|zone|an|a|\d+) "
    r"|\w[-&/.'’]|°|</?)$",
    re.IGNORECASE,
)
_NOT_AN_OPTION_AFTER = re.compile(r"\+|[-&/.]\w| (?:rating|rated|grade)\b")
# At the start of a sentence, or among capitals, "A" is an article or a preposition unless one of
# these follows it.
_AFTER_OPTION_A = re.compile(
    r"""['’]s\b|\s*(?:[,.;:!?)=>\n]|$)|\s*[\u3040-\ud7af]|\ (?:
        is|isn.?t|was|wasn.?t|has|hasn.?t|had|does|doesn.?t|did|didn.?t|would|wouldn.?t|won.?t
        |can.?t|cannot|could|costs|weighs|takes|lacks|looks|seems|seemed|feels|felt|sounds|comes
        |needs|gets|gives|offers|wins|beats|lasts|lets|fits|suits|saves|includes|pays|keeps|makes
        |and|or|but|because|cos|since|as|for|with|over|vs|also|only
        |ist|war|hat|kostet|wiegt|weil|es|tiene|cuesta|pesa|porque|est|a|coûte|è|ha|é|tem|heeft
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_A_WORD = re.compile(r"(?:[a-zà-ɏ],? |[\u3040-\u9fff] ?)$")
_CJK_DIGITS = str.maketrans("一二三四", "1234")
# How far the tests above look behind a letter.
_LOOK_BEHIND = 12


def references(query: Query, kind: str = "") -> list[Reference]:
    """Find the references to options in a query's text.

    "The other one" is rejected and "this one" is chosen even with no context. A letter or number
    beyond the query's options is no reference; with no options, those past B are not either.

    Args:
        query: The text, with the options, their labels and the choice where they are known.
        kind: What the options are, such as "hotels", which makes "the second hotel" a reference.

    Returns:
        The references in the text's order. They don't overlap.
    """
    if not query.labels:
        return list(_by_position(query, kind))
    found: list[Reference] = []
    candidates = [*_by_label(query), *_by_position(query, kind)]
    # The sort is stable, so of two that start together the label wins.
    for each in sorted(candidates, key=lambda each: each.start):
        if not found or found[-1].end <= each.start:
            found.append(each)
    return found


def may_refer(text: str) -> bool:
    """A quick test, which is false only if an English text names no option by position."""
    return bool(_MAY_REFER.search(f" {text}"))


def _by_position(query: Query, kind: str) -> Iterator[Reference]:
    count = len(query.options) or max(2, (query.chosen or 0) + 1)
    for match in _pattern(kind).finditer(query.text):
        group = (match.lastgroup or "").removeprefix("cjk_")
        if group == "chosen":
            yield Reference(*match.span(), True, query.chosen)
        elif group == "rejected":
            other = 1 - query.chosen if count == 2 and query.chosen is not None else None
            yield Reference(*match.span(), False, other)
        elif group != "letter" or _is_option_letter(query.text, match.start()):
            option = _position(match[match.lastgroup or 0])
            if option < count:
                yield _reference(match, option, query)


def _by_label(query: Query) -> Iterator[Reference]:
    text, labels = query.text, [_spelling(label) for label in query.labels]
    # The longest first, so that "Pixel 8 Pro" is not taken for "Pixel 8".
    for option in sorted(range(len(labels)), key=lambda at: -len(labels[at])):
        label = query.labels[option]
        # A lone number or A to H is read as a position, with the tests that those need.
        if labels.count(labels[option]) > 1 or re.fullmatch(r"\W*|\d+|[A-Ha-h]", label):
            continue
        for match in _label_pattern(labels[option]).finditer(text):
            if not label.isalpha() or _is_used_as_name(match):
                yield _reference(match, option, query)


def _is_used_as_name(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    window = max(start - _LOOK_BEHIND, 0)
    if _LINKING_BEFORE.search(text, window, start):
        return False
    capital = match["name"][0].isupper() and _ENDS_A_WORD.search(text, window, match.start("name"))
    stands_alone = re.compile(_ALONE, re.IGNORECASE).match(text, match.end("name"))
    return bool(capital or stands_alone or _NAMING_BEFORE.search(text, window, start))


def _spelling(label: str) -> str:
    """A pattern for a label, however its words are joined: `model_x`, "Model X"."""
    return r"[ _-]?".join(map(re.escape, re.split(r"[\s_-]+", label.strip().lower())))


@lru_cache(maxsize=256)
def _label_pattern(spelling: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:the )?(?P<name>{spelling})(?: one\b)?(?!\w)", re.IGNORECASE)


@lru_cache(maxsize=32)
def _pattern(kind: str) -> re.Pattern[str]:
    """It is compiled on first use, so that commands which don't parse never wait for it."""
    noun = kind.lower().removesuffix("s")
    own = f"(?:{noun}|" if noun.isalpha() and not re.fullmatch(_OPTION, noun) else "(?:"
    pattern = _PATTERN.replace(_OPTION, own + _OPTION.removeprefix("(?:"))
    # Trying the patterns only where a word starts halves the time.
    return re.compile(rf"(?=[\w#])(?<![A-Za-z](?=[A-Za-z]))(?:{pattern})")


def _reference(match: re.Match[str], option: int, query: Query) -> Reference:
    chosen = None if query.chosen is None else option == query.chosen
    return Reference(*match.span(), chosen, option)


def _position(name: str) -> int:
    """The position from 0 that a letter, a number or an ordinal names."""
    name = name.translate(_CJK_DIGITS)
    if len(name) == 1:
        return int(name) - 1 if name.isdigit() else ord(name.upper()) - ord("A")
    names = map("|".join, zip(_NUMBERS, _ORDINALS, strict=True))
    return next(at for at, words in enumerate(names) if re.fullmatch(words, name, re.I))


def _is_option_letter(text: str, at: int) -> bool:
    window = max(at - _LOOK_BEHIND, 0)
    if _NOT_AN_OPTION_BEFORE.search(text, window, at) or _NOT_AN_OPTION_AFTER.match(text, at + 1):
        return False
    if text[at] != "A" or _AFTER_OPTION_A.match(text, at + 1):
        return True
    # A capital in mid-sentence is a name, unless it is shouted: "costs A LOT".
    return bool(_ENDS_A_WORD.search(text, window, at)) and not text[at + 2 : at + 4].isupper()
