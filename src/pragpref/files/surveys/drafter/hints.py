"""What a header hints at. A hint only chooses among the readings that the cells allow."""

import re

from pragpref.files.tables.columns import words_of

_NUMBER = r"_?(#|id|no|nr|num|number|code|key|index|idx|order|seq|seq_order)"
_PERSON = (
    r"person|respondent|resp|participant|user|subject|subj|individual|indiv|household|hh|customer"
    r"|consumer|panelist|panellist|worker|patient|voter|member|panel|who|rater|annotator|judge|labell?er"
)
_TASK = (
    r"task|question|qes|ques|choice_?(set|task|situation)|set|scenario|situation|trial|round"
    r"|contest|pair|obs|observation|case|str|strata|stratum|occasion|cs|screen|menu|q|t"
    r"|repeat_instance"
)
# What may follow the word for an answer. `response_time` is only about one.
_ABOUT = r"(_(?!(time|date|id|rt|ms|seconds|confidence)$).+|\d+)?"
_TAKE = (
    r"buy|purchase|opt_?in|accept(ed)?|kaufen|acheter(iez)?|comprar(ía)?"
    r"|(would|will)_?(you_)?(buy|choose|take|use|order|book|rent|subscribe|sign_up|join|switch)"
)
_HINTS = {
    "person": rf"(.+_)?({_PERSON})({_NUMBER})?|id_?({_PERSON})|(.+_)?[hpru]_?id"
    r"|response_?id|.*e_?mail.*",
    "task": rf"(.+_)?({_TASK})({_NUMBER})?|id_?({_TASK})|(.+_)?(ch|choice|q|g|group){_NUMBER}|seq",
    "design": rf"(.+_)?(block|version|vers|design|wave|batch|revision)({_NUMBER}|_cbconjoint)?"
    r"|sys_.*version.*",
    "id": r"(.+_)?(id|uuid)|id_.+|id\d",
    "alternative": r"(.+_)?(option|opt|alternative|alt|altern|concept|profile|card|position|side"
    r"|alternativa|alternatief|variante|opci[oó]n|opzione|opção|optie|konzept)"
    rf"({_NUMBER})?",
    "answer": r"(.+_)?(choices?|chosen|chose|choose|selected|picked|preferred|answer|response|best"
    rf"|most|bought|purchased?|decision|vote){_ABOUT}|(overall_)?(preference|winner)\d*"
    r"|cbc_?(random|fixed)\d*|res|resp|y|dv|dep_?var|outcome|ch|wahl"
    r"|(chosen|selected|picked|preferred|purchased|best)_id",
    # A second question about the pick: would the person really take it?
    "follow-up": rf"(?!(.+_)?(which|why|what|how_much)(_|$))"
    rf"(.+_)?(none|dual.*|really|actually|{_TAKE})(_.+|\d+)?",
    "none": rf"(?!.*({_TAKE}))(.+_)?none(_.+|\d+)?",
    "rating": r"(.+_)?(ratings?|rated?|scores?|liking|likelihood|intent(ion)?|appeal|points|utility"
    r"|attractiveness|satisfaction)(_.+|\d+)?",
    "worst": rf"(.+_)?(worst|least){_ABOUT}",
    "rank": r"(.+_)?(rank|ranks|ranked|ranking|preference_order)(_.+|\d+)?",
    "place": r"(second|third|fourth|fifth|2nd|3rd|[4-9]th)(_.+)?",
    "status quo": r"sq|status_?quo|current|base(line)?|ref(erence)?|opt_?out|none|outside",
    "available": r"av|avl|avail|available|availability|is_available|offered",
    "weight": r"((survey|sample|sampling|person|respondent|resp|case|final|design|pop|post_?strat"
    r"|p|f|w)_?)?(weights?|wts?|wgts?|wght|gewicht)(_?(final|var|\d))?",
    "reason": r"(.+_)?(why|reasons?|explain|explanation|comments?|how_did_you)(_.+|\d+)?|statement",
    "remark": r"(.+_)?(comments?|feedback|remarks?)(_.+|\d+)?",
    "row number": r"column_1|unnamed_0|row_?names?|row|index",
    "bookkeeping": r"(.+_)?(id|uuid|timestamp|date|email|url|ip_address)|\w+ed_at"
    r"|(start|end|response|completion)_time|time_taken|name|title|label|description|notes?"
    r"|index|row|row_?names?|unnamed_\d+|column_\d+|backend|error|confidence",
    # What survey tools record about a response. In a list of options these may be features.
    "paradata": r"status|progress|finished|duration.*|ipaddress|recipient_.+|external_reference"
    r"|location_l\w+|distribution_channel|user_language|sys_.+"
    r"|seconds|milliseconds|rt|elapsed.*|consent"
    r"|.+_(first_click|last_click|page_submit|click_count)|(first|last)_name|time_spent"
    r"|redcap_.+|(.+_)?complete(_#\d+)?|repeat_instrument"
    r"|.+_fixed\d+(_none)?|q_(recaptcha|relevant|ballot).+"
    r"|submitdate|lastpage|startlanguage|seed|token|datestamp|ipaddr|refurl"
    r"|.*(interview|group|q\d+)_?time\d*"
    r"|.*\d_do(_.+)?|custom_data.*",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _HINTS.items()}


def hints_at(header: str, *kinds: str) -> bool:
    words = words_of(header)
    return any(_PATTERNS[kind].fullmatch(words) for kind in kinds)


def is_identifier(header: str) -> bool:
    own = hints_at(header, "id") and not hints_at(header, "answer")
    return own or hints_at(header, "person", "task", "design")
