"""Joining a Ray cluster, or starting a local one that talks to nothing but this machine."""

import logging
import os
import secrets
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
from ray._private import auto_init_hook, ray_constants, worker
from ray._private.authentication.authentication_token_setup import AuthenticationTokenLoader
from ray._private.node import Node
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from pragpref.core.errors import InputError

logger = logging.getLogger(__name__)

# On a machine with a TPU, Ray would ask the cloud's metadata service about it.
NO_ACCELERATORS: dict[str, Any] = {"num_gpus": 0, "resources": {"TPU": 0}}

_OBJECT_STORE_BYTES = 512 * 2**20  # Only the rows in progress are ever in it.
_CONNECT_SECONDS = 10
_WAITING_CALLS = 100_000
_NOTICE_CHARACTERS = 200
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@contextmanager
def on_loopback() -> Iterator[None]:
    """Ray that is started or joined in this block stays on loopback, and reports nothing."""
    # Despite its name, the second variable decides on any system whether Ray leaves loopback.
    variables = {"RAY_USAGE_STATS_ENABLED": "0", ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}
    # Ray would lower its workers' priority so far that they starve on a busy machine.
    variables["RAY_worker_niceness"] = os.environ.get("RAY_worker_niceness", "0")  # noqa: SIM112
    with (
        patch.dict(os.environ, variables),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with no dashboard and no usage statistics, this server probes the metadata services
        # of three clouds. Ray has no setting for it, and nothing that we use needs the server.
        patch.object(Node, "start_api_server", lambda *_, **__: None),
    ):
        yield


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
        stack.enter_context(patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"))
        # Otherwise a thread that calls Ray during the shutdown would start another, with defaults.
        stack.enter_context(patch.object(auto_init_hook, "enable_auto_connect", False))
        # Ray prints the news of a worker's death to standard output, where the rows may go.
        stack.enter_context(patch.object(worker, "print_to_stdstream", _log_notice))
        options: dict[str, Any] = {}
        if address == "local":
            options = {"num_cpus": workers, "object_store_memory": _OBJECT_STORE_BYTES}
            options |= {"include_dashboard": False, **NO_ACCELERATORS}
            stack.enter_context(_own_token())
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
def _own_token() -> Iterator[None]:
    """A token for this Ray alone. Ray would make one, keep it in the home folder, and say so."""
    loader = AuthenticationTokenLoader.instance()
    with patch.dict(os.environ, RAY_AUTH_TOKEN=secrets.token_hex(32)):
        loader.reset_cache()
        try:
            yield
        finally:
            loader.reset_cache()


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


def _log_notice(notice: dict[str, Any], **_: object) -> None:
    for message in notice["lines"]:
        logger.warning("Ray: %s", message.strip().partition("\n")[0][:_NOTICE_CHARACTERS])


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
