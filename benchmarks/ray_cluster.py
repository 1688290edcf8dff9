"""A Ray head and some worker nodes on this machine, on loopback, each node with one core."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ray.cluster_utils import Cluster

from pragpref.parsing.engines.distributed.cluster import NO_ACCELERATORS
from pragpref.parsing.engines.distributed.ray_internals import environment, on_loopback


@contextmanager
def ray_cluster(workers: int) -> Iterator[Cluster]:
    """The head takes no work. Commands that are started in the block may join its `address`."""
    with (
        tempfile.TemporaryDirectory() as folder,
        environment(RAY_TMPDIR=folder, RAY_AUTH_TOKEN=secrets.token_hex(32)),
        environment(RAY_ENABLE_AUTO_CONNECT="0"),
        on_loopback(),
    ):
        cluster = Cluster()
        try:
            cluster.add_node(num_cpus=0, include_dashboard=False, **NO_ACCELERATORS)
            for _ in range(workers):
                cluster.add_node(num_cpus=1, **NO_ACCELERATORS)
            yield cluster
        finally:
            cluster.shutdown()
