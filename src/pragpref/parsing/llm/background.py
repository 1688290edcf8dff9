"""An event loop on a thread of its own.

Requests run there, so that one client and one set of limits serve plain calls, a notebook's running
loop and async callers alike.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")


class BackgroundLoop:
    def __init__(self, on_close: Callable[[], Awaitable[None]]) -> None:
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=[on_close], daemon=True)
        self._thread.start()

    def submit(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self) -> None:
        """Cancel what is still running, then run `on_close`."""
        self._loop.call_soon_threadsafe(self._closing.set)
        # The garbage collector may close us from the loop's own thread.
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _run(self, on_close: Callable[[], Awaitable[None]]) -> None:
        async def serve() -> None:
            await self._closing.wait()
            running = asyncio.all_tasks() - {asyncio.current_task()}
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            await on_close()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(serve())
