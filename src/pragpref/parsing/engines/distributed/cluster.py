"""Joining a Ray cluster, or starting a local one that talks to nothing but this machine."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from pragpref.core.errors import InputError
from pragpref.parsing.engines.distributed.ray_internals import on_loopback, own_token, quiet_driver

# On a machine with a TPU, Ray would ask the cloud's metadata service about it.
NO_ACCELERATORS: dict[str, Any] = {"num_gpus": 0, "resources": {"TPU": 0}}

_OBJECT_STORE_BYTES = 512 * 2**20  # Only the rows in progress are ever in it.
_CONNECT_SECONDS = 10
_WAITING_CALLS = 100_000
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@contextmanager
def connected(address: str | None, workers: int | None) -> Iterator[None]:
    """Be connected to the Ray of this process if it has one, else to `address`, else to a new one.

    Raises:
        InputError: The cluster cannot be joined, or Ray cannot start.
    """
    if ray.is_initialized():
        yield
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    with ExitStack() as stack:
        stack.enter_context(quiet_driver())
        options: dict[str, Any] = {}
        if address == "local":
            options = {"num_cpus": workers, "object_store_memory": _OBJECT_STORE_BYTES}
            options |= {"include_dashboard": False, **NO_ACCELERATORS}
            stack.enter_context(own_token())
        if address == "local" or (address != "auto" and _reachable_host(address) in _LOOPBACK):
            stack.enter_context(on_loopback())
        stack.callback(ray.shutdown)
        try:
            with _uninterrupted() if address == "local" else nullcontext():
                # The workers' prints would end up among the rows on standard output.
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except Exception as error:  # Ray has no common base for what can go wrong here.
            raise InputError(f"cannot use Ray at {address}: {error}") from None
        yield


def actor_on_this_machine(kind: type) -> Any:
    """An async actor that takes no core, and that outlives any other machine's death."""
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), False)
    actor: Any = ray.remote(kind)
    options = {"num_cpus": 0, "max_concurrency": _WAITING_CALLS, "scheduling_strategy": here}
    return actor.options(**options).remote()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C until the block ends, as Ray cannot stop processes that it has half started."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = threading.Event()
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed.is_set():
            signal.raise_signal(signal.SIGINT)


def _reachable_host(address: str) -> str:
    """Ray itself would try a wrong address for minutes."""
    try:
        place = urlsplit(f"//{address}")
        if "://" in address or not (place.hostname and place.port):
            raise ValueError("give the head's HOST:PORT, or auto, on a machine of the cluster")
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot use Ray at {address}: {error}") from None
    return place.hostname
