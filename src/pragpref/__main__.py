"""Starts the `pragpref` command."""

import gc


def run() -> None:
    """Import and run the command. What imports make lives on, so the collector needn't scan it."""
    gc.disable()
    from pragpref.cli.main import main

    gc.freeze()
    gc.enable()
    try:
        main()
    finally:
        gc.freeze()  # Nor need it at the exit.


if __name__ == "__main__":
    run()
