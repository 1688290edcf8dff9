"""`pragpref parse` against the loops that one would write by hand, at 100 ms a reply."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.llm_server import LlmServer
from benchmarks.parsing import conclude, measure, parse_command, write_texts

ROWS = 20_000


async def peer(kind: str, url: str, texts: str) -> None:
    """The same prompt and reply type as ours, with no cache, limits, retries or output."""
    from openai import AsyncOpenAI

    from pragpref import Query, load_schema
    from pragpref.parsing.llm.prompt import Prompt
    from pragpref.parsing.llm.reply import reply_model

    schema = load_schema("flights")
    prompt, reply = Prompt(schema), reply_model(schema)
    pending = (json.loads(line)["text"] for line in Path(texts).read_text().splitlines())
    async with AsyncOpenAI(base_url=url, api_key="none", max_retries=0) as client:
        if kind == "instructor":
            import instructor

            structured = instructor.from_openai(client, mode=instructor.Mode.JSON_SCHEMA)

        async def work() -> None:
            for text in pending:
                request = {"model": "test", "messages": prompt.messages(Query(text))}
                if kind == "instructor":
                    await structured.create(response_model=reply, context={"text": text}, **request)
                else:
                    await client.chat.completions.create(**request)

        await asyncio.gather(*(work() for _ in range(32)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, LlmServer(latency=0.1) as server:
        texts = Path(folder, "texts.jsonl")
        write_texts(texts, ROWS)
        this = [sys.executable, "-m", __spec__.name]
        commands = {
            "instructor + AsyncOpenAI": [*this, "instructor", server.url, str(texts)],
            "bare AsyncOpenAI": [*this, "bare", server.url, str(texts)],
            "openai backend": parse_command(texts, server.url),
            "cached rerun": parse_command(texts, server.url),
            "lexicon": parse_command(texts),
        }
        rates = {}
        for name, command in commands.items():
            run = measure(command)
            assert run.status == 0, name
            rates[name] = ROWS / run.seconds
            print(f"{name:26} {rates[name]:8,.0f} rows/s", flush=True)
        assert len(server.seen) == 3 * ROWS
    ratios = {name: rate / rates["instructor + AsyncOpenAI"] for name, rate in rates.items()}
    print(f"openai backend: {rates['openai backend'] / rates['bare AsyncOpenAI']:.2f} of bare")
    conclude(
        {
            f"{name}: {ratios[name]:.2f} times the instructor loop (at least {least})": (
                ratios[name] >= least
            )
            for name, least in [("openai backend", 0.9), ("cached rerun", 20), ("lexicon", 20)]
        }
    )


if __name__ == "__main__":
    asyncio.run(peer(*sys.argv[1:])) if sys.argv[1:] else main()
