"""Running an ASGI application on a socket."""

import gc
import logging
import socket
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from pragpref.core.errors import InputError
from pragpref.service.web.telemetry import log_as_json

logger = logging.getLogger(__name__)

PAGE_FILES = Path(__file__).parents[1] / "pages"


def listening(host: str, port: int) -> socket.socket:
    """A socket for `run`.

    Raises:
        InputError: The port is taken, or the host is not this machine's.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"cannot listen: {error.strerror}; see --host and --port") from None
    # asyncio leaves Nagle's delay on for a socket made this way. Connections inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: ASGIApp, listener: socket.socket, **fields: str) -> None:
    """Serve until interrupted. The first line of the log has the URL, and these fields."""
    log_as_json()
    host, port, *_ = listener.getsockname()
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    logger.info("serving", extra={"fields": {"url": url} | fields})
    config = uvicorn.Config(
        app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=10
    )
    # A full collection stops every request. What is loaded by now stays, and needs no scanning.
    gc.freeze()
    try:
        uvicorn.Server(config).run([listener])
    finally:
        gc.unfreeze()  # A Python caller goes on, and its objects were frozen too.
