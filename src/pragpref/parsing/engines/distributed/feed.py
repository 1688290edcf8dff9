"""The actor through which the driver, which alone has the input, hands it to the workers."""

import asyncio


class Feed:
    """Numbered chunks. Ray starts tasks in any order, so each is given the first that is free.

    A task that runs again gets the same chunk, which is kept until its results are in.
    """

    def __init__(self) -> None:
        self._chunks: dict[int, bytes] = {}
        self._taken: dict[int, int] = {}
        self._count: int | None = None
        self._changed = asyncio.Condition()

    async def put(self, number: int, chunk: bytes) -> None:
        async with self._changed:
            self._chunks[number] = chunk
            self._changed.notify_all()

    async def end(self, count: int) -> None:
        """Say how many chunks there are in all."""
        async with self._changed:
            self._count = count
            self._changed.notify_all()

    async def take(self, task: int) -> tuple[int, bytes | None]:
        """Wait for a task's chunk, and give its number too. None if the input ends before it."""
        number = self._taken.setdefault(task, len(self._taken))

        def is_settled() -> bool:
            return number in self._chunks or (self._count is not None and number >= self._count)

        async with self._changed:
            await self._changed.wait_for(is_settled)
            return number, self._chunks.get(number)

    async def drop(self, number: int) -> None:
        del self._chunks[number]
