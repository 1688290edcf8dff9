import gc
import signal

import pytest

from pragpref.service.web import server


def test_the_callers_objects_are_frozen_only_while_serving(monkeypatch):
    monkeypatch.setattr(server, "log_as_json", lambda: None)
    frozen = []

    async def app(scope, receive, send):
        frozen.append(gc.get_freeze_count())
        signal.raise_signal(signal.SIGINT)

    with server.listening("127.0.0.1", 0) as listener, pytest.raises(KeyboardInterrupt):
        server.run(app, listener)
    assert frozen[0] > 0
    assert gc.get_freeze_count() == 0
