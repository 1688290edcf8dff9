import asyncio

from pragpref.parsing.engines.distributed import coordinator
from pragpref.parsing.engines.distributed.recipe import Secrets
from pragpref.parsing.llm.claims import Claim
from pragpref.parsing.llm.settings import OpenAISettings


def test_only_a_silent_workers_claims_are_freed_and_its_request_counts_as_paid(monkeypatch):
    monkeypatch.setattr(coordinator, "HEARTBEAT_SECONDS", 0)
    prices = {"input_price": 1000, "output_price": 1000, "max_tokens": 100}
    settings = OpenAISettings(backend="openai", model="test", max_cost=0.3, **prices)
    keys = ["0" * 64]

    async def scenario():
        shared = coordinator.Coordinator()
        await shared.start(Secrets({}, {}), settings)
        await shared.enter(("first", 0), "claim", keys)
        await shared.enter(("first", 1), "permit", 100)
        waiting = asyncio.create_task(shared.enter(("second", 0), "claim", keys))
        for alive in ["first", "second"], ["second"]:
            assert not waiting.done()
            for _ in range(50):
                for worker in alive:
                    await shared.heartbeat(worker)
                await asyncio.sleep(0)
        assert waiting.result() == Claim()
        assert "spending cap" in str(await shared.enter(("second", 1), "permit", 100))

    asyncio.run(scenario())
