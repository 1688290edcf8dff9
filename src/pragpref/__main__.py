"""Starts the `pragpref` command, and ends it quietly on Ctrl-C."""

import gc
import os
import signal
import sys
import threading

_INTERRUPTED = 130
_YOUNG_OBJECTS = 50_000


def run() -> None:
    pressed = threading.Event()

    def interrupt(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    # A shell's background jobs ignore Ctrl-C, and must go on ignoring it.
    if listens := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = _retry_interrupt
    try:
        _import_and_run()
    except (Exception, KeyboardInterrupt):
        # Compiled libraries turn an interrupt into errors of their own, such as ImportError.
        if pressed.is_set():
            sys.exit(_INTERRUPTED)
        raise
    finally:
        if listens:  # Python's own shutdown would print a traceback too.
            signal.signal(signal.SIGINT, signal.SIG_DFL)


def _retry_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that arrives in a finaliser, so send it again just after."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)


def _import_and_run() -> None:
    # Imports and tables make many objects that live on. At the default of 700, the collector would
    # scan them over and over.
    gc.set_threshold(_YOUNG_OBJECTS)
    # pydantic would otherwise read the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from pragpref.cli.main import main

    try:
        main()
    finally:
        gc.freeze()  # The collection at exit then has nothing to scan.


if __name__ == "__main__":
    run()
