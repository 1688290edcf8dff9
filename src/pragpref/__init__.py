"""Learn what a person wants from a few choices and the reasons they give.

The names here are the public API. Each is imported on first use, so that parsing never waits for
torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pragpref.core.choice import Choice as Choice
    from pragpref.core.errors import InputError as InputError
    from pragpref.core.errors import PragprefError as PragprefError
    from pragpref.core.errors import RunStopped as RunStopped
    from pragpref.core.parse import Mention as Mention
    from pragpref.core.parse import Parse as Parse
    from pragpref.core.ranking import Ranking as Ranking
    from pragpref.core.schema import Feature as Feature
    from pragpref.core.schema import Schema as Schema
    from pragpref.datasets.downloads import fetch_data as fetch_data
    from pragpref.feedback.estimators import estimate_parser as estimate_parser
    from pragpref.feedback.log import FeedbackLog as FeedbackLog
    from pragpref.feedback.log import feedback_entry as feedback_entry
    from pragpref.feedback.settings import TrainSettings as TrainSettings
    from pragpref.feedback.statements import statements as statements
    from pragpref.feedback.training import train_parser as train_parser
    from pragpref.files.choices import read_choices as read_choices
    from pragpref.files.draft import draft_schema as draft_schema
    from pragpref.files.options import ReadOptions as ReadOptions
    from pragpref.files.output import write_choices as write_choices
    from pragpref.files.schemas import dump_schema as dump_schema
    from pragpref.files.schemas import load_schema as load_schema
    from pragpref.parsing.batch import parse_table as parse_table
    from pragpref.parsing.cache import ParseCache as ParseCache
    from pragpref.parsing.enrich import enrich_schema as enrich_schema
    from pragpref.parsing.gaps import find_gaps as find_gaps
    from pragpref.parsing.parser import Parser as Parser
    from pragpref.parsing.scoring import evaluate as evaluate
    from pragpref.parsing.scoring import read_labelled as read_labelled
    from pragpref.pipeline import augment as augment
    from pragpref.pipeline import fit as fit
    from pragpref.pipeline import rank as rank
    from pragpref.pipeline import update as update
    from pragpref.rewards.model import RewardModel as RewardModel
    from pragpref.rewards.questions import next_question as next_question
    from pragpref.service.app import serve as serve

_NAMES_BY_MODULE = {
    "core.choice": ["Choice"],
    "core.errors": ["InputError", "PragprefError", "RunStopped"],
    "core.parse": ["Mention", "Parse"],
    "core.ranking": ["Ranking"],
    "core.schema": ["Feature", "Schema"],
    "datasets.downloads": ["fetch_data"],
    "feedback.estimators": ["estimate_parser"],
    "feedback.log": ["FeedbackLog", "feedback_entry"],
    "feedback.settings": ["TrainSettings"],
    "feedback.statements": ["statements"],
    "feedback.training": ["train_parser"],
    "files.choices": ["read_choices"],
    "files.draft": ["draft_schema"],
    "files.options": ["ReadOptions"],
    "files.output": ["write_choices"],
    "files.schemas": ["dump_schema", "load_schema"],
    "parsing.batch": ["parse_table"],
    "parsing.cache": ["ParseCache"],
    "parsing.enrich": ["enrich_schema"],
    "parsing.gaps": ["find_gaps"],
    "parsing.parser": ["Parser"],
    "parsing.scoring": ["evaluate", "read_labelled"],
    "pipeline": ["augment", "fit", "rank", "update"],
    "rewards.model": ["RewardModel"],
    "rewards.questions": ["next_question"],
    "service.app": ["serve"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
