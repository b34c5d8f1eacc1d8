"""What can go wrong. Each error carries the exit code that `hp` ends with."""


class HpError(Exception):
    """Anything that `hp` explains in a message: the cause, then a hint."""

    exit_code = 1


class Refused(HpError):
    """The rules do not allow it."""

    exit_code = 1


class BadInput(HpError):
    """An unknown name, bad dice, an impossible roll."""

    exit_code = 2


class BadParty(HpError):
    """The party is missing, invalid or cannot be saved."""

    exit_code = 3
