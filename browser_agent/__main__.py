"""The command's entry point. It imports nothing slow before it can take a signal."""

from browser_agent.cli.signals import hold_signals


def start() -> None:
    hold_signals()
    from browser_agent.cli.main import main

    main()


if __name__ == "__main__":
    start()
