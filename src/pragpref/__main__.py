"""Starts the `pragpref` command, and ends it quietly on Ctrl-C."""

import gc
import signal
import sys
import threading

_INTERRUPTED = 130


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
    # What imports make lives to the end, so the garbage collector need never scan it.
    gc.disable()
    from pragpref.cli.main import main

    gc.freeze()
    gc.enable()
    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
