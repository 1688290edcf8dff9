"""`pragpref parse` against the loops that one would write by hand, at 100 ms a reply.

A number as the argument changes how many texts the LLM is asked about.
"""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.llm_server import LlmServer
from benchmarks.parsing import conclude, measure, parse_command, write_texts

INSTRUCTOR, BARE = "instructor + AsyncOpenAI", "bare AsyncOpenAI"
LEXICON_ROWS = 20_000  # With fewer, its time would be largely the start of the process.
# What is measured, against what, and the least ratio of their speeds.
TARGETS = [
    ("openai backend", BARE, 0.85),
    ("openai backend", INSTRUCTOR, 0.9),
    ("cached rerun", INSTRUCTOR, 20),
    ("lexicon", INSTRUCTOR, 20),
]


async def peer(kind: str, url: str, texts: str) -> None:
    """The same prompt and reply type as ours, with no cache, limits, retries or output."""
    from openai import AsyncOpenAI

    from pragpref import load_schema
    from pragpref.parsing.llm.parse_task import PARSE_TEMPLATE, reply_model
    from pragpref.parsing.llm.prompt import Prompt

    schema = load_schema("flights")
    prompt, reply = Prompt(PARSE_TEMPLATE, schema=schema), reply_model(schema)
    pending = (json.loads(line)["text"] for line in Path(texts).read_text().splitlines())
    async with AsyncOpenAI(base_url=url, api_key="none", max_retries=0) as client:
        if kind == "instructor":
            import instructor

            structured = instructor.from_openai(client, mode=instructor.Mode.JSON_SCHEMA)

        async def work() -> None:
            for text in pending:
                request = {"model": "test", "messages": prompt.messages(prompt.question(text))}
                if kind == "instructor":
                    await structured.create(response_model=reply, context={"text": text}, **request)
                else:
                    await client.chat.completions.create(**request)

        await asyncio.gather(*(work() for _ in range(32)))


def main(rows: int = 6_000) -> None:
    from pragpref.parsing.llm.prices import listing

    with tempfile.TemporaryDirectory() as folder, LlmServer(latency=0.1) as server:
        texts = Path(folder, "texts.jsonl")
        write_texts(texts, rows)
        write_texts(more_texts := Path(folder, "more.jsonl"), LEXICON_ROWS)
        this = [sys.executable, "-m", __spec__.name]
        commands = {
            INSTRUCTOR: [*this, "instructor", server.url, str(texts)],
            BARE: [*this, "bare", server.url, str(texts)],
            "openai backend": parse_command(texts, server.url),
            "cached rerun": parse_command(texts, server.url),
            "lexicon": parse_command(more_texts),
        }
        listing("test")  # The price list is saved once after an install.
        rates, cpus = {}, {}
        for name, command in commands.items():
            run = measure(command)
            assert run.status == 0, name
            count = LEXICON_ROWS if name == "lexicon" else rows
            rates[name] = count / run.seconds
            cpu = cpus[name] = 1000 * run.cpu_seconds / count
            print(f"{name:26} {rates[name]:6,.0f} rows/s, {cpu:5.2f} ms of CPU a row", flush=True)
        assert len(server.seen) == 3 * rows
    cost = cpus["openai backend"] / cpus[BARE]
    verdicts = {f"openai backend: {cost:.2f} times the CPU of {BARE} (at most 1.3)": cost <= 1.3}
    for name, other, least in TARGETS:
        ratio = rates[name] / rates[other]
        verdicts[f"{name}: {ratio:.2f} times {other} (at least {least})"] = ratio >= least
    conclude(verdicts)


if __name__ == "__main__":
    asyncio.run(peer(*sys.argv[1:])) if sys.argv[2:] else main(*map(int, sys.argv[1:]))
