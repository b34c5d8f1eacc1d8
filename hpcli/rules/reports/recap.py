"""An evening in a page: the notes, each fight in a few lines, who fell and who saved them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.words import count, list_names, listing

from .story import Step

# The events that are copied into the recap: some always, and some only outside a fight.
_ALWAYS: tuple[EventKind, ...] = ("memo", "mutation", "death", "revive", "away", "back")
_BETWEEN_FIGHTS: tuple[EventKind, ...] = ("damage", "condition", "recovery", "speech", "add", "day")


class Item:
    """A line of the recap. A later step may add to its text."""

    def __init__(self, text: str, *, within_fight: bool = False) -> None:
        self.text = text
        self.within_fight = within_fight


class Chapter(NamedTuple):
    """The lines for one day, or for the part of a day that is in one session."""

    title: str
    items: list[Item]


class _FightSummary:
    """The running totals of one fight, and the line of the recap that will report them."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.rounds = 0
        self.damage_taken = 0
        # These two hold names by key.
        self.foes: dict[str, str] = {}
        self.slain: dict[str, str] = {}

    def add_step(self, step: Step, foes: Mapping[str, str]) -> None:
        """Add a step to the totals. `foes` has the names of the foes in that step, by key."""
        self.rounds = max(self.rounds, step.round or 0)
        markers = {secret.key for secret in step.secrets or () if secret.marker}
        for key, name in foes.items():
            if key not in markers:
                self.foes[key] = name
        for event in step.events:
            if event.kind == "death" and event.who and event.who in foes:
                self.slain[event.who] = foes[event.who]
            elif event.kind == "damage" and event.who not in foes:
                self.damage_taken += event.amount

    def finish(self) -> None:
        """Write the totals into the fight's line."""
        opening = f"A fight of {count(self.rounds, 'round')}"
        if self.foes:
            opening += f" against {list_names(self.foes.values())}"
        if not self.slain:
            result = "No foe was slain"
        elif len(self.slain) == len(self.foes):
            result = "Every foe was slain"
        else:
            result = f"Slain: {list_names(self.slain.values())}"
        damage = self.damage_taken or "no"
        self.item.text = f"{opening}. {result}. The party took {damage} damage."


class Recap:
    """Reads the steps of a story in order, and leaves a summary of them in `chapters`."""

    def __init__(self, party: Party, steps: Iterable[Step]) -> None:
        self.chapters: list[Chapter] = []
        self._names = {key: creature.name for key, creature in party.creatures.items()}
        self._chapter_day: int | None = None
        self._fight: _FightSummary | None = None
        self._falls: dict[str, Item] = {}  # for each of the dying, the line that says they fell
        for step in steps:
            self._read_step(step)
        self._end_fight()

    def _read_step(self, step: Step) -> None:
        """Add a step to the fight that it is part of, and add lines for its notable events."""
        for snapshot in step.before + step.after:
            self._names[snapshot.key] = snapshot.name
        if step.round is None or _starts_fight(step):
            self._end_fight()
        if step.round is not None and not self._fight:
            self._start_fight(step)
        foes = _foe_names(step)
        if self._fight:
            self._fight.add_step(step, foes)
        for event in step.events:
            if event.who not in foes:
                self._read_event(step, event)

    def _read_event(self, step: Step, event: Event) -> None:
        """Add to the recap what it says about one event, which is nothing for most."""
        key = event.who or ""
        if event.kind == "session":
            self._start_chapter(step.day, session=event.text)
        elif event.kind == "dying":
            when = f" in round {step.round}" if step.round else ""
            self._falls[key] = self._add_line(step, f"{self._names[key]} fell{when}.")
        elif event.kind == "recovered" and key in self._falls:
            fall = self._falls.pop(key)
            fall.text += f" {self._describe_rescue(step, key)}"
        elif event.kind == "mutation":
            self._add_line(step, f"{self._names[key]} mutated: {event.detail}.")
        elif event.kind in _ALWAYS or (event.kind in _BETWEEN_FIGHTS and not self._fight):
            label = "Secret: " if event.secret else ""
            self._add_line(step, label + event.text)

    def _describe_rescue(self, step: Step, key: str) -> str:
        """Return a sentence that says who got a dying character back up in this step."""
        involved: list[str] = []
        for event in step.events:
            helps_them = event.kind in ("heal", "slap") and event.who == key
            if helps_them or event.kind == "speech":
                involved.extend(event.about)
        helpers = []
        for other in dict.fromkeys(involved):
            if other != key and other in self._names:
                helpers.append(self._names[other])
        if helper_names := listing(helpers):
            return f"{helper_names} got {self._names[key]} back up."
        return f"{self._names[key]} got back up."

    def _add_line(self, step: Step, text: str) -> Item:
        """Add a line and return it. A new day starts a new chapter, except during a fight."""
        if not self._fight and step.day != self._chapter_day:
            self._start_chapter(step.day)
        item = Item(text, within_fight=self._fight is not None)
        self.chapters[-1].items.append(item)
        return item

    def _start_chapter(self, day: int, session: str = "") -> None:
        title = f"{session} (day {day})" if session else f"Day {day}"
        self.chapters.append(Chapter(title=title, items=[]))
        self._chapter_day = day

    def _start_fight(self, step: Step) -> None:
        """Reserve the fight's line, so that it comes before the lines for what happens in it."""
        item = self._add_line(step, "")
        self._fight = _FightSummary(item)

    def _end_fight(self) -> None:
        if self._fight:
            self._fight.finish()
        self._fight = None


def _starts_fight(step: Step) -> bool:
    """Return whether a step starts a fight: it tells of the fight, and of who is up first."""
    kinds = {event.kind for event in step.events}
    return "fight" in kinds and "up" in kinds


def _foe_names(step: Step) -> dict[str, str]:
    """Return the names of the foes that a step mentions or changes, by key."""
    names = {}
    for secret in step.secrets or ():
        if secret.foe:
            names[secret.key] = secret.name
    for snapshot in step.before + step.after:
        if snapshot.foe:
            names[snapshot.key] = snapshot.name
    return names
