"""Going slowly until something is known to work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Gate:
    """Lets `width` callers through at once, and any number while it `is_open`."""

    def __init__(self, width: int) -> None:
        self.is_open = False
        self._places = asyncio.Semaphore(width)

    @asynccontextmanager
    async def passage(self) -> AsyncIterator[None]:
        if not self.is_open:
            async with self._places:
                if not self.is_open:
                    yield
                    return
        yield
