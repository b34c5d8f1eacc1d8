"""What can go wrong: a cause, and a hint at what to do about it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

# What only the caller can put into words, since it takes a command or an option to do.
Remedy = Literal[
    "add_creature",
    "add_counter",
    "add_life_points",
    "add_magic",
    "ask_options",
    "come_back",
    "end_condition",
    "restock",
    "use_away",
    "change_pools",
    "edit_sheet",
    "end_fight",
    "heal_instead",
    "join_slap",
    "give_damage",
    "give_heals",
    "kill_or_revive",
    "name_counter",
    "name_helper",
    "name_speaker",
    "name_slappers",
    "next_day",
    "omit_roll",
    "only_heal",
    "pass_turn",
    "place_in_order",
    "revive",
    "set_chance",
    "set_field",
    "set_hours",
    "set_rounds",
    "set_turn",
    "speak_now",
    "start_fight",
    "word_order",
    "one_roll",
    "say_new",
    "set_initiative",
]


class Hint:
    """A remedy and the keys or words that it bears on."""

    def __init__(self, remedy: Remedy, *facts: str) -> None:
        self.remedy, self.facts = remedy, facts

    def __repr__(self) -> str:
        return f"Hint{(self.remedy, *self.facts)!r}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hint) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.remedy, self.facts))


class Message(NamedTuple):
    """A problem or a warning. A hint that holds for any caller is a sentence."""

    cause: str
    hint: str | Hint = ""

    def labelled(self, label: str) -> "Message":
        return self._replace(cause=label + self.cause)

    def __str__(self) -> str:
        return (
            f"{self.cause} {self.hint}" if self.hint and isinstance(self.hint, str) else self.cause
        )


class Correction(NamedTuple):
    """What the caller might have said in place of what they did."""

    said: str
    meant: str


class HpError(Exception):
    """Anything that `hp` explains in a message. Each kind carries the exit code that `hp` ends with."""

    exit_code = 1

    def __init__(
        self,
        cause: str = "",
        hint: str | Hint = "",
        more: Sequence[Message] = (),
        corrections: Iterable[Correction] = (),
    ) -> None:
        self.cause, self.hint, self.corrections = cause, hint, tuple(corrections)
        self.messages = (Message(cause, hint), *more)
        super().__init__("\n".join(map(str, self.messages)))

    @classmethod
    def listing(cls, messages: Sequence[Message]) -> Self:
        return cls(*messages[0], more=messages[1:])


class Refused(HpError):
    """The rules do not allow it."""

    exit_code = 1


class BadInput(HpError):
    """An unknown name, bad dice, an impossible roll."""

    exit_code = 2


class BadParty(HpError):
    """The party is missing, invalid or cannot be saved."""

    exit_code = 3
