"""Parses as statements to judge, and the verdicts."""

from asyncio import to_thread
from typing import Annotated

from fastapi import Query, Response
from pydantic import BaseModel, Field, StrictBool

from pragpref.core.choice import Option
from pragpref.core.parse import Mention, Parse
from pragpref.feedback.log import FeedbackEntry, feedback_entry
from pragpref.feedback.review import certainty
from pragpref.feedback.statements import Statement, statements
from pragpref.service.reasons.reviews import Reading
from pragpref.service.routes.parse import InContext, Text, Words
from pragpref.service.routes.shared import Problem, Routes, TheService, digest, receipt
from pragpref.service.service import Service
from pragpref.service.storage.progress import option_names
from pragpref.service.storage.records import Id
from pragpref.service.study.cards import CardLine, card_lines

router = Routes("Feedback")


class Form(BaseModel):
    """A parse in its context, with one statement per feature."""

    text: str
    options: list[Option] | None
    chosen: int | None
    names: list[str | None] | None = Field(description="The options' names, if they had any.")
    facts: list[CardLine] = Field(description="The options as the participant saw them.")
    parse: Parse
    certainty: float
    caveat: str | None = Field(description="Why the parser may have misread it, if it knows.")
    statements: list[Statement]
    stored: bool = Field(description="Whether it is the parse of someone's stored answer.")
    judged: bool = Field(description="Whether it has had a verdict, which the parse then shows.")
    others: int = Field(description="Answers with the same words, but other options or pick.")
    version: str = Field(description="Send it with feedback, to be told if the parse has changed.")


class Queue(BaseModel):
    waiting: int = Field(description="How many match, on all pages.")
    forms: list[Form]


class Feedback(InContext):
    id: Id | None = Field(
        None, description="Without one, feedback equal to the text's latest counts as a repeat."
    )
    text: Words
    version: str | None = Field(
        None, pattern=r"^[0-9]{1,15}-[0-9a-f]{16}$", description="That of the form that was judged."
    )
    ticks: dict[str, StrictBool] = Field({}, description="By feature: is its statement right?")
    corrections: dict[str, list[Mention]] = Field(
        {}, description="By feature: all its right mentions, or [] if it wasn't mentioned."
    )
    everywhere: StrictBool | None = Field(
        None,
        description="Whether it holds for the same words about any options. By default it does "
        "only if it names no answer, by `options` or by a stored one's `version`.",
    )


@router.get("/review")
def review_queue(
    service: TheService,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    judged: Annotated[bool, Query(description="Those that have a verdict, latest first.")] = False,
    search: Annotated[str, Query(description="Part of a reason.")] = "",
) -> Queue:
    """People's reasons that no one has judged, least certain parse first."""
    count, page = service.reviews.queue(search, judged, offset, limit)
    return Queue(waiting=count, forms=[_form(each, service) for each in page])


@router.post(
    "/statements",
    responses={
        502: {"model": Problem, "description": "The provider failed."},
        504: {"model": Problem, "description": "There is no parse after `wait` seconds."},
    },
)
async def read_statements(
    body: Text,
    service: TheService,
    wait: Annotated[float | None, Query(gt=0, le=3600, description="The most seconds.")] = None,
) -> Form:
    """The statements that feedback on this text would judge."""
    reading = await service.reading(body.query(), wait=wait)
    return await to_thread(lambda: _form(service.reviews.judged(reading), service))


@router.post_once("/feedback")
async def record_feedback(body: Feedback, service: TheService) -> Response:
    """Record a verdict, which holds at once and is written to the feedback log."""

    def judge(shown: Reading) -> FeedbackEntry:
        of_an_answer = body.options or (body.version and shown.position)
        everywhere = not of_an_answer if body.everywhere is None else body.everywhere
        verdict = body.ticks, body.corrections
        return feedback_entry(
            service.schema, shown.query, shown.parse, *verdict, everywhere=everywhere
        )

    content = digest(body)
    id, reading = body.id or content, await service.reading(body.query(), body.version)
    new = await to_thread(service.reviews.add, id, content, reading, body.version, judge)
    return receipt(id, new)


def _form(reading: Reading, service: Service) -> Form:
    query, parse = reading.query, reading.parse
    options = list(map(dict, query.options))
    names = option_names(service.store, reading.person) if reading.person else {}
    corrected = parse.backend == "correction"
    return Form(
        text=query.text,
        options=options or None,
        chosen=query.chosen,
        names=names.get(f"{reading.person}/{reading.id}"),
        facts=card_lines(options, service.schema, service.study.languages.get()) if options else [],
        parse=parse,
        certainty=certainty(parse, query.text),
        caveat=None if corrected else service.parser.backend.caveat(query.text),
        statements=statements(parse, service.schema, own=reading.position is None),
        stored=reading.position is not None,
        judged=reading.verdicts > 0,
        others=service.reviews.others_with(query),
        version=reading.version,
    )
