"""Names of conditions that would do nothing, though they were likely meant to do something."""

from hpcli.rules.errors import BadInput, Correction, Hint
from hpcli.rules.model.definitions import built_in_names, known_names
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import STATES
from hpcli.rules.words import is_one_slip, lookup, lower


def refuse_likely_slip(rules: Rules, name: str) -> None:
    """Raise `BadInput` for a name that is one letter from a state, or from a condition with rules.

    Such a name is accepted once the party file defines it.
    """
    if lookup(name, (*STATES, *known_names(), *rules.conditions)):
        return
    refuse_stabilising(name)
    typed = lower(name)
    for word in (*STATES, *rules.conditions, *built_in_names()):
        if is_one_slip(typed, lower(word)) or typed.replace("ie", "y") == word:  # `dieing`
            cause = f"{name!r} looks like a slip for {word}."
            hint = "To keep that name, define it under [rules.conditions] in the party file."
            raise BadInput(cause, hint, corrections=[Correction(name, word)])


def refuse_stabilising(word: str) -> None:
    """Raise `BadInput` for `stable` and `stabilize`, since a label would not stop anybody dying."""
    if lower(word) == "stable" or lower(word).startswith("stabili"):
        raise BadInput("These rules have no stabilising.", Hint("ask_options", "NAME"))
