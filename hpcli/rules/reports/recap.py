"""An evening in a page: the notes, each fight in a few lines, who fell and who saved them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.words import count, list_names, listing

from .story import Step

# What is told as it stands, wherever it happens, and what only outside a fight.
_ALWAYS: tuple[EventKind, ...] = ("memo", "mutation", "death", "revive", "away", "back")
_BETWEEN_FIGHTS: tuple[EventKind, ...] = ("damage", "condition", "recovery", "speech", "add", "day")
_HELP: tuple[EventKind, ...] = ("heal", "slap", "speech")


class Item:
    """A line of the recap. A later step may add to it."""

    def __init__(self, text: str, *, within_fight: bool = False) -> None:
        self.text, self.within_fight = text, within_fight


class Chapter(NamedTuple):
    title: str
    items: list[Item]


class _Fight:
    def __init__(self) -> None:
        self.item = Item("")
        self.rounds = self.damage = 0
        self.foes: dict[str, str] = {}
        self.slain: dict[str, str] = {}

    def follow(self, step: Step, foes: Mapping[str, str]) -> None:
        self.rounds = max(self.rounds, step.round or 0)
        markers = {secret.key for secret in step.secrets or () if secret.marker}
        self.foes |= {key: name for key, name in foes.items() if key not in markers}
        for event in step.events:
            if event.who and event.who in foes and event.kind == "death":
                self.slain[event.who] = foes[event.who]
            elif event.who not in foes and event.kind == "damage":
                self.damage += event.amount

    def sum_up(self) -> None:
        against = f" against {list_names(self.foes.values())}" if self.foes else ""
        slain = (
            "No foe" if not self.slain else "Every foe" if len(self.slain) == len(self.foes) else ""
        )
        outcome = f"{slain} was slain." if slain else f"Slain: {list_names(self.slain.values())}."
        toll = f"The party took {self.damage or 'no'} damage."
        self.item.text = f"A fight of {count(self.rounds, 'round')}{against}. {outcome} {toll}"


class Recap:
    def __init__(self, party: Party, steps: Iterable[Step]) -> None:
        self.chapters: list[Chapter] = []
        self._names = {key: creature.name for key, creature in party.creatures.items()}
        self._session, self._heading = "", ""
        self._fight: _Fight | None = None
        self._fallen: dict[str, Item] = {}
        for step in steps:
            self._follow(step)
        self._end_fight()

    def _follow(self, step: Step) -> None:
        self._names |= {pools.key: pools.name for pools in step.before + step.after}
        foes = {secret.key: secret.name for secret in step.secrets or () if secret.foe}
        foes |= {pools.key: pools.name for pools in step.before + step.after if pools.foe}
        kinds = {event.kind for event in step.events}
        if step.round is None or {"fight", "up"} <= kinds:
            self._end_fight()
        if step.round is not None and not self._fight:
            fight = _Fight()
            self._add(step, fight.item)
            self._fight = fight
        if self._fight:
            self._fight.follow(step, foes)
        for event in step.events:
            if event.who not in foes:
                self._tell(step, event)

    def _tell(self, step: Step, event: Event) -> None:
        key, in_fight = event.who or "", self._fight is not None
        if event.kind == "session":
            self._session = event.text
            self._chapter(step)
        elif event.kind == "dying":
            when = f" in round {step.round}" if step.round else ""
            self._fallen[key] = self._add(
                step, Item(f"{self._names[key]} fell{when}.", within_fight=in_fight)
            )
        elif event.kind == "recovered" and key in self._fallen:
            self._fallen.pop(key).text += f" {self._rescue(step, key)}"
        elif event.kind == "mutation":
            mutation = event.text.removeprefix(self._names[key]).partition("): ")[2]
            self._add(step, Item(f"{self._names[key]} mutated: {mutation}", within_fight=in_fight))
        elif event.kind in _ALWAYS or (event.kind in _BETWEEN_FIGHTS and not in_fight):
            self._add(step, Item(f"{'Secret: ' * event.secret}{event.text}", within_fight=in_fight))

    def _rescue(self, step: Step, key: str) -> str:
        helps = (
            event
            for event in step.events
            if event.kind == "speech" or (event.kind in _HELP and event.who == key)
        )
        helpers = dict.fromkeys(other for event in helps for other in event.about if other != key)
        names = listing(self._names[other] for other in helpers if other in self._names)
        return (
            f"{names} got {self._names[key]} back up."
            if names
            else f"{self._names[key]} got back up."
        )

    def _add(self, step: Step, item: Item) -> Item:
        (self.chapters[-1] if self._fight else self._chapter(step)).items.append(item)
        return item

    def _chapter(self, step: Step) -> Chapter:
        """A new one for each day, and for each session."""
        heading = f"Day {step.day}"
        if self._session or heading != self._heading:
            self.chapters.append(
                Chapter(f"{self._session} ({heading.lower()})" if self._session else heading, [])
            )
            self._session, self._heading = "", heading
        return self.chapters[-1]

    def _end_fight(self) -> None:
        if self._fight:
            self._fight.sum_up()
        self._fight = None
