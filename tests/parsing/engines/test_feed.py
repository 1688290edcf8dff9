import asyncio

from pragpref.parsing.engines.distributed.feed import Feed


def test_tasks_get_chunks_in_the_order_that_they_start_and_the_same_when_run_again():
    async def scenario():
        feed = Feed()
        await feed.put(0, b"first")
        assert await feed.take(7) == (0, b"first")
        waiting = [asyncio.create_task(feed.take(task)) for task in (3, 5)]
        await asyncio.sleep(0)
        assert not any(each.done() for each in waiting)
        await feed.put(1, b"second")
        await feed.end(2)
        assert await asyncio.gather(*waiting) == [(1, b"second"), (2, None)]
        assert await feed.take(7) == (0, b"first")

    asyncio.run(scenario())
