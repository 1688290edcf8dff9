"""`pragpref serve`."""

from contextlib import suppress

from pragpref.cli.flags import SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.feedback.log import FeedbackLog
from pragpref.files.schemas import load_schema
from pragpref.service.settings import ServiceSettings


def serve(schema: SchemaFlag, service: ServiceSettings, parser: ParserFlags) -> None:
    """Serve the HTTP API, and pages to try the parser, collect choices and review parses."""
    from pragpref.service import app

    with parser.open(load_schema(schema), corrected=False) as opened, suppress(KeyboardInterrupt):
        app.serve(opened, FeedbackLog(parser.feedback_log), **service.model_dump())
