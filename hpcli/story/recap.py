"""An evening in a page: the notes, each fight in a line, what will last, and each hero's toll."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Literal, NamedTuple

from hpcli.model.party import Creature, Party
from hpcli.model.states import STATES
from hpcli.model.words import capital, count, listing, tally_names
from hpcli.rules.events import Event, EventKind

from .event_kinds import describe_change, kind_of
from .steps import Snapshot, Step


class Item:
    """A line of the recap. A later step may add to its text, or take it out by emptying it."""

    def __init__(self, text: str, about: Iterable[str], *, within_fight: bool) -> None:
        self.text = text
        self.about = set(about)  # the keys of those whom it concerns; none if that is everybody
        self.within_fight = within_fight
        self.foes: list[str] = []  # the names in a line such as `Slain: Rat 1-3.`


class Chapter(NamedTuple):
    """The lines for one day, or for the part of a day that is in one session."""

    title: str
    items: list[Item]
    begins_session: bool = False
    date: str | None = None  # the real date on which that began, if it is known


class Tally(NamedTuple):
    """One creature's totals over a run of steps, for the recap's toll and the chart of HP."""

    name: str
    damage: int  # the points that it took
    healing: int  # the points that it received
    closest_call: Snapshot | None  # the worst that harm left it; None if it came to none
    hp: list[int]  # its HP at first and after each change, ending with what it has now
    max_hp: int


def recap(party: Party, steps: Iterable[Step], only: set[str] | None = None) -> list[Chapter]:
    """Return the chapters for some steps. With `only`, leave out the lines about others."""
    chapters = []
    for chapter in _Recap(party, steps).chapters:
        items = [item for item in chapter.items if item.text]
        if only is not None:
            items = [item for item in items if not item.about or item.about & only]
        if items or chapter.begins_session:
            chapters.append(chapter._replace(items=items))
    return chapters


class _Recap:
    """Reads the steps of a story in order, and leaves a summary of them in `chapters`."""

    def __init__(self, party: Party, steps: Iterable[Step]) -> None:
        self.chapters: list[Chapter] = []
        self._names = {key: creature.name for key, creature in party.creatures.items()}
        self._chapter_day: int | None = None
        self._fight: _Fight | None = None
        self._falls: dict[str, Item] = {}  # for each of the dying, the line that says they fell
        # The lines that may yet be cancelled, by the creature's key and the kind or the condition.
        self._lines: dict[tuple[str | None, EventKind], Item] = {}
        self._new_conditions: dict[tuple[str | None, str], Item] = {}
        self._struck_foes: set[str] = set()  # the keys of those that were hit and are still there
        for step in steps:
            self._read_step(step)
        self._end_fight()

    def _read_step(self, step: Step) -> None:
        snapshots = step.before + step.after
        self._names |= {one.key: one.name for one in snapshots}
        foes = {one.key: one.name for one in step.mentions + snapshots if one.foe}

        fight_changes = [event.change for event in step.events if event.kind == "fight"]
        if step.round is None or 1 in fight_changes or step.begins_session:
            self._end_fight()
        if step.round is not None and not step.begins_session:
            # The fight's line comes before the lines for what happens in it.
            self._fight = self._fight or _Fight(self._add_line(step, ""))
            self._fight.add_step(step, foes)

        for event in step.events:
            if event.who and event.who in foes:
                self._read_foe_event(step, event, event.who, foes[event.who])
            else:
                self._read_event(step, event)
        self._read_gains(step, [event for event in step.events if event.who not in foes])
        if -1 in fight_changes or any(event.kind == "day" for event in step.events):
            self._new_conditions.clear()  # those that are left have lasted

    def _read_event(self, step: Step, event: Event) -> None:
        kind = kind_of(event)
        key = event.who or ""
        if event.kind == "session":
            self._start_session(step, event.text)
        elif event.kind == "dying":
            self._falls[key] = self._tell(step, event)
        elif event.kind == "recovered" and key in self._falls:
            self._tell_rescue(step, event, key)
        elif event.kind == "condition":
            self._read_condition(step, event)
        elif kind.cancels:
            self._read_move(step, event, kind.cancels)
        elif kind.recap and not (kind.routine and self._fight):
            self._lines[key, event.kind] = self._tell(step, event)

    def _read_foe_event(self, step: Step, event: Event, key: str, name: str) -> None:
        """Tell of a foe that dies, rises or leaves outside a fight. A fight's line has the rest.

        Leaving counts only after a blow, since a foe that was never hit may never have been met.
        """
        was_struck = key in self._struck_foes
        if event.kind == "damage":
            self._struck_foes.add(key)
        elif event.kind in ("add", "death", "away", "remove"):
            self._struck_foes.discard(key)
        if self._fight:
            return

        if event.kind == "death":
            self._list_foe(step, "Slain", key, name)
        elif event.kind == "revive":
            self._tell(step, event)
        elif event.kind in ("away", "remove") and was_struck:
            self._list_foe(step, "Left the scene", key, name)

    def _list_foe(self, step: Step, heading: str, key: str, name: str) -> None:
        """Add a foe to the day's last line if that has this heading, or else to a new line."""
        items = self.chapters[-1].items if step.day == self._chapter_day else []
        goes_on = items and items[-1].foes and items[-1].text.startswith(heading)
        item = items[-1] if goes_on else self._add_line(step, "")
        item.foes.append(name)
        item.about.add(key)
        item.text = f"{heading}: {tally_names(item.foes)}."

    def _read_condition(self, step: Step, event: Event) -> None:
        """Tell of a lasting condition, unless it ends before the fight or the day does."""
        if not event.change:
            return
        passed = self._new_conditions.pop((event.who, event.topic), None)
        if passed:
            passed.text = ""
        if event.change > 0 and event.lasting:
            self._new_conditions[event.who, event.topic] = self._tell(step, event)
        elif event.lasting and not passed:
            self._tell(step, event)

    def _read_move(self, step: Step, event: Event, opposite: EventKind) -> None:
        """Tell that somebody came or went, unless that cancels what they did earlier."""
        cancelled = [key for key in event.about if (key, opposite) in self._lines]
        for key in cancelled:
            self._lines.pop((key, opposite)).text = ""
        if event.who and not cancelled:
            self._lines[event.who, event.kind] = self._tell(step, event)

    def _read_gains(self, step: Step, events: list[Event]) -> None:
        found = []
        winners: dict[str, list[str]] = defaultdict(list)
        for event in events:
            if event.kind == "supply" and event.change > 0:
                found.append(f"{event.topic} +{event.change:,}")
            elif event.kind == "set" and event.who and _is_a_gain(event):
                winners[describe_change(event)].append(event.who)

        if found:
            self._add_line(step, f"Gained: {listing(found)}.")
        for predicate, keys in winners.items():
            who = listing(map(self._name_of, keys))
            subject = who if len(keys) == 1 else f"Each of {who}"
            self._add_line(step, f"{subject} {predicate}.", keys)

    def _tell_rescue(self, step: Step, recovery: Event, key: str) -> None:
        """Add to the line of somebody's fall who or what got them back up in this step."""
        involved: list[str] = []
        for event in step.events:
            if event.kind == "speech" or (event.kind in ("heal", "slap") and event.who == key):
                involved += event.about
        helpers = [one for one in dict.fromkeys(involved) if one != key and one in self._names]

        fall = self._falls.pop(key)
        fall.about.update(helpers)
        if helpers:
            names = listing(self._names[helper] for helper in helpers)
            fall.text += f" {names} got {self._name_of(key)} back up."
        else:
            fall.text += f" {self._name_of(key)} got back up{_describe_means(step, recovery)}."

    def _tell(self, step: Step, event: Event) -> Item:
        """Add the line that an event's kind gives it. A note concerns only those whom it names."""
        text = kind_of(event).recap.format(
            text=f"Secret: {event.text}" if event.secret else event.text,
            name=self._name_of(event.who or ""),
            detail=event.detail,
            when=f" in round {step.round}" if step.round else "",
        )
        if event.kind == "memo" and not event.about:
            return self._add_line(step, text, [""])  # nobody has this key
        return self._add_line(step, text, event.about)

    def _name_of(self, key: str) -> str:
        """Return a name, or the key of one who has gone and whom the players' steps do not name."""
        return self._names.get(key) or capital(key)

    def _add_line(self, step: Step, text: str, about: Iterable[str] = ()) -> Item:
        """Add a line and return it. A new day starts a new chapter, except during a fight."""
        if not self._fight and step.day != self._chapter_day:
            self._chapter_day = step.day
            self.chapters.append(Chapter(f"Day {step.day}", items=[]))
        item = Item(text, about, within_fight=self._fight is not None)
        self.chapters[-1].items.append(item)
        return item

    def _start_session(self, step: Step, title: str) -> None:
        """Start a session's chapter. Nothing in it cancels a line of an earlier session."""
        self._chapter_day = step.day
        title += f" (day {step.day})"
        self.chapters.append(Chapter(title, items=[], begins_session=True, date=step.date))
        self._new_conditions.clear()
        self._lines.clear()

    def _end_fight(self) -> None:
        if self._fight:
            self._fight.item.text = self._fight.describe()
        self._fight = None


def _describe_means(step: Step, recovery: Event) -> str:
    """Return what ended somebody's dying, such as ", thanks to a potion", if the step tells."""
    for event in reversed(step.events[: step.events.index(recovery)]):
        if event.who == recovery.who and event.kind == "level":
            return ", thanks to a new level"
        if event.who == recovery.who and event.kind == "heal":
            return f", thanks to {capital(event.topic) or event.detail or 'healing'}"
    return ""


def _is_a_gain(event: Event) -> bool:
    """Return whether an edit changed a level or gave a reward. Healing is only in the toll."""
    if event.topic == "level":
        return event.change != 0
    return event.change > 0 and event.topic not in ("hp", "lp")


class _Foe:
    """A foe that has taken part in a fight."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.fate: Literal["there", "slain", "left"] = "there"

    def follow(self, kind: EventKind) -> None:
        match self.fate, kind:
            case _, "death":
                self.fate = "slain"
            case "there", "away" | "remove":
                self.fate = "left"
            case ("slain", "revive") | ("left", "add" | "back"):  # the players see it appear
                self.fate = "there"


class _Fight:
    """The running totals of a fight, or of a part of one. Its line claims only what they show."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self._has_start = False
        self._has_end = False
        self._lists_every_foe = True
        self._round = 0
        self._damage_taken = 0
        self._foes: list[_Foe] = []
        self._by_key: dict[str, _Foe] = {}

    def add_step(self, step: Step, foes: Mapping[str, str]) -> None:
        """Add a step to the totals. `foes` has the names of the foes in that step, by key."""
        kinds = [event.kind for event in step.events]
        # A step has the round in which it began, unless it starts the fight.
        rounds_begun = 0 if "fight" in kinds else kinds.count("round")
        self._round = max(self._round, (step.round or 0) + rounds_begun)
        if step.is_older:
            self._lists_every_foe = False
        self._follow_new_names(step, foes)
        self._add_foes(step, foes)

        for event in step.events:
            if event.kind == "fight":
                self._has_start = self._has_start or event.change > 0
                self._has_end = event.change < 0
            elif event.who not in foes:
                self._damage_taken += _damage_in(event)
            elif event.who in self._by_key:
                self._by_key[event.who].follow(event.kind)
                if event.kind == "remove":
                    del self._by_key[event.who]  # whoever gets this key next is another foe

    def _follow_new_names(self, step: Step, foes: Mapping[str, str]) -> None:
        """Call each foe by its latest name. To the players, a new name is a new key too."""
        for event in step.events:
            if event.kind == "name" and event.who and event.topic in self._by_key:
                self._by_key[event.who] = self._by_key.pop(event.topic)
            is_renamed = event.kind == "name" or (event.kind, event.topic) == ("set", "name")
            if is_renamed and event.who in self._by_key:
                self._by_key[event.who].name = foes[event.who]

    def _add_foes(self, step: Step, foes: Mapping[str, str]) -> None:
        """List the foes who take part. One that is added under a dead one's key is another foe."""
        taking_part = {
            key for event in step.events if kind_of(event).fighting for key in event.about
        }
        if any(event.kind == "fight" and event.change > 0 for event in step.events):
            taking_part.update(foes)
        taking_part -= {mention.key for mention in step.mentions if mention.marker}
        added = {event.who for event in step.events if event.kind == "add"}

        for key, name in foes.items():
            known = self._by_key.get(key)
            if key in taking_part and (not known or (key in added and known.fate == "slain")):
                self._by_key[key] = _Foe(name)
                self._foes.append(self._by_key[key])

    def describe(self) -> str:
        """Return the fight's line, such as `A fight of 2 rounds against Rat. No foe was slain.`"""
        against = f" against {tally_names(foe.name for foe in self._foes)}" if self._foes else ""
        if self._has_start and self._has_end:
            sentences = [f"A fight of {count(self._round, 'round')}{against}."]
        elif self._has_start:
            sentences = [f"A fight{against} began, and reached round {self._round}."]
        else:
            sentences = [f"A fight{against} went on to round {self._round}."]

        # Without the fight's start, nothing is known of the foes who were not slain.
        slain = [foe.name for foe in self._foes if foe.fate == "slain"]
        if self._has_start and not slain:
            sentences.append("No foe was slain.")
        elif self._has_start and self._lists_every_foe and len(slain) == len(self._foes):
            sentences.append("Every foe was slain.")
        elif slain:
            sentences.append(f"Slain: {tally_names(slain)}.")
        if left := [foe.name for foe in self._foes if foe.fate == "left"]:
            sentences.append(f"Left the fight: {tally_names(left)}.")

        part = "" if self._has_start else " in this part of it"
        sentences.append(f"The party took {self._damage_taken or 'no'} damage{part}.")
        return " ".join(sentences)


def tallies(steps: Iterable[Step], cast: Iterable[Creature]) -> list[Tally]:
    """Return the totals over the steps for each creature in `cast`. Edits of HP and LP count."""
    hp_history: dict[str, list[int]] = defaultdict(list)
    worst: dict[str, Snapshot] = {}
    damage: Counter[str | None] = Counter()
    healing: Counter[str | None] = Counter()
    for step in steps:
        for snapshot in step.before + step.after:
            hp_history[snapshot.key].append(snapshot.hp)
        harmed = {event.who for event in step.events if _is_harm(event)}
        for low in step.after:
            if low.key in harmed:
                worst[low.key] = max(worst.get(low.key, low), low, key=_danger)
        for event in step.events:
            damage[event.who] += _damage_in(event)
            healing[event.who] += _healing_in(event)

    results = []
    for creature in cast:
        key = creature.key
        hp = [points for points, _ in groupby([*hp_history[key], creature.hp])]
        max_hp = max(creature.max_hp, *hp)
        results.append(Tally(creature.name, damage[key], healing[key], worst.get(key), hp, max_hp))
    return results


def _damage_in(event: Event) -> int:
    return event.amount if event.kind == "damage" else max(-_edit_of_health(event), 0)


def _healing_in(event: Event) -> int:
    return event.amount if event.kind == "heal" else max(_edit_of_health(event), 0)


def _edit_of_health(event: Event) -> int:
    return event.change if event.kind == "set" and event.topic in ("hp", "lp") else 0


def _is_harm(event: Event) -> bool:
    """Return whether an event brought somebody nearer to death. A blow on a shield did not."""
    if event.kind == "death" or event.pools.get("death_points", 0) > 0:
        return event.kind != "set"
    return _damage_in(event) > 0 and event.pools.keys() != {"shield"}


def _danger(snapshot: Snapshot) -> tuple[int, ...]:
    """Return a key that is greater nearer to death: by state, Death Points, then HP and LP."""
    death_points = snapshot.death_points if snapshot.state == "dying" else 0
    points_left = snapshot.hp + (snapshot.lp or 0)
    return STATES.index(snapshot.state), death_points, -points_left


def with_former_members(party: Party, steps: Iterable[Step], later: Iterable[Step]) -> Party:
    """Return the party with those who were in it during some steps, even if since removed or away.

    `later` has the steps since then, the newest first.
    """
    creatures = dict(party.creatures)
    for step in later:
        for key in {one.key for one in step.after} - {one.key for one in step.before}:
            creatures.pop(key, None)
        creatures |= {one.key: _stand_in(one) for one in step.before if one.key not in creatures}
    latest = {one.key: one for step in steps for one in step.before + step.after}
    for key, one in latest.items():
        creatures[key] = creatures[key]._replace(away=False) if key in creatures else _stand_in(one)
    return party._replace(creatures=creatures)


def _stand_in(one: Snapshot) -> Creature:
    creature = Creature(key=one.key, foe=one.foe, name=one.name, hp=one.hp, max_hp=one.max_hp)
    return creature._replace(role=None if one.foe or one.hero else "ally")
