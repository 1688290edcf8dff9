"""Every use of Ray's private and developer names. They are why its minor version is pinned."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow
import ray
from ray._private import auto_init_hook, ray_constants, worker
from ray._private.authentication.authentication_token_setup import AuthenticationTokenLoader
from ray._private.node import Node

from pragpref.parsing.engines.distributed.recipe import set_variables

logger = logging.getLogger(__name__)

_NOTICE_CHARACTERS = 200


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    """Set variables for the block. Ray takes many settings in no other way."""
    before = {name: os.environ.get(name) for name in variables}
    set_variables(variables)
    try:
        yield
    finally:
        set_variables(before)


@contextmanager
def on_loopback() -> Iterator[None]:
    """Ray that is started or joined in this block stays on loopback, and reports nothing."""
    # Despite its name, the second variable decides on any system whether Ray leaves loopback.
    variables = {"RAY_USAGE_STATS_ENABLED": "0", ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}
    # Ray would lower its workers' priority so far that they starve on a busy machine.
    variables["RAY_worker_niceness"] = os.environ.get("RAY_worker_niceness", "0")  # noqa: SIM112
    with (
        environment(**variables),
        _replaced(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with no dashboard and no usage statistics, this server probes the metadata services
        # of three clouds. Ray has no setting for it, and nothing that we use needs the server.
        _replaced(Node, "start_api_server", lambda *_, **__: None),
    ):
        yield


@contextmanager
def quiet_driver() -> Iterator[None]:
    """Ray sends no usage statistics, starts only when told to, and prints nothing."""
    with (
        environment(RAY_USAGE_STATS_ENABLED="0"),
        # Otherwise a thread that calls Ray during the shutdown would start another, with defaults.
        _replaced(auto_init_hook, "enable_auto_connect", False),
        # Ray prints the news of a worker's death to standard output, where the rows may go.
        _replaced(worker, "print_to_stdstream", _log_notice),
    ):
        yield


@contextmanager
def own_token() -> Iterator[None]:
    """A token for this Ray alone. Ray would make one, keep it in the home folder, and say so."""
    loader = AuthenticationTokenLoader.instance()
    with environment(RAY_AUTH_TOKEN=secrets.token_hex(32)):
        loader.reset_cache()
        try:
            yield
        finally:
            loader.reset_cache()


def tables_of(dataset: "ray.data.Dataset") -> Iterator[pyarrow.Table]:
    """Left early, `iter_batches` has threads that call Ray after its shutdown, which aborts."""
    for bundle in dataset.iter_internal_ref_bundles():
        yield from ray.get(bundle.block_refs)


def as_arrow(batch: Any) -> pyarrow.Table:
    """A batch in any of Ray Data's formats."""
    from ray.data.block import BlockAccessor

    return BlockAccessor.for_block(BlockAccessor.batch_to_block(batch)).to_arrow()


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def _log_notice(notice: dict[str, Any], **_: object) -> None:
    for message in notice["lines"]:
        logger.warning("Ray: %s", message.strip().partition("\n")[0][:_NOTICE_CHARACTERS])
