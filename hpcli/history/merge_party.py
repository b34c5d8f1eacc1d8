"""Merging two evenings of play, where a merge field by field would lose something.

A path may be given in any spelling, so `("supplies", "rations")` finds `[Supplies]`.
"""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

from hpcli.files.partyfile import read, with_mutations
from hpcli.files.saving import in_one_format
from hpcli.files.toml_syntax import Data, parse
from hpcli.model.clock import Clock, describe_time
from hpcli.model.errors import BadParty
from hpcli.model.kinds import KeyPath, Location
from hpcli.model.names import stem_and_number
from hpcli.model.party import Creature, Party
from hpcli.model.records import flatten, spelling_in, value_at, value_in
from hpcli.model.states import in_force, is_dead, is_dying, life_points, state
from hpcli.model.validation import read_literally, read_party
from hpcli.model.words import capital, fold, listing

from .merge import merge_data

_TALLIES = ("hp", "lp", "sp", "shield", "death_points", "pounds_gained")


class Draft:
    """A merge of three party files, at first field by field, which the rules of the game correct.

    `our_way` and `their_way` are its data with each conflict settled for that side. `notes` are
    sentences that tell the user what was added up, and why something is a conflict.
    """

    def __init__(self, base: str, ours: str, theirs: str) -> None:
        # The texts are put in one format, so that a key means the same in all.
        self.texts = in_one_format({"base": base, "ours": ours, "theirs": theirs})
        base, ours, theirs = self.texts
        self.base_data = parse(base, "base")
        # A fault of the base that both sides mended is harmless.
        self.base = read_literally(self.base_data, Location())
        self._ours = read(ours, "our side")
        self._theirs = read(theirs, "their side")
        self.sides = (self._ours.party, self._theirs.party)
        results, self.conflicts = merge_data(self.base_data, self._ours.data, self._theirs.data)
        self.our_way = deepcopy(results[0])
        self.their_way = deepcopy(results[-1])
        self.notes: list[str] = []
        self._disputed: set[KeyPath] = set()

    @property
    def results(self) -> list[Data]:
        """The data settled our way and, if there are conflicts, their way."""
        return [self.our_way, self.their_way] if self.conflicts else [self.our_way]

    def settle(self, path: KeyPath, ours: object, theirs: object) -> None:
        """Give each way its value at a path, and forget the conflicts there."""
        put(self.our_way, path, ours)
        put(self.their_way, path, theirs)
        self.conflicts = [other for other in self.conflicts if not _is_within(other, path)]

    def dispute(self, path: KeyPath) -> None:
        """Make a conflict of the whole value at a path, in which each side has its own."""
        if any(_is_within(path, disputed) for disputed in self._disputed):
            return
        self._disputed.add(path)
        ours = value_at(self._ours.data, path)
        self.settle(path, ours, value_at(self._theirs.data, path))
        holder = self._theirs if ours is None else self._ours
        self.conflicts.append(_as_written(holder.data, path))

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)


def merge_parties(base: str, ours: str, theirs: str) -> Draft:
    """Return a merge that is a valid party whichever way it is settled, or raise BadParty.

    It leaves each creature with the health that it has on one of the sides.
    """
    draft = Draft(base, ours, theirs)
    _merge_supplies(draft)
    _dispute_double_changes(draft)
    _dispute_newcomers(draft, "characters")
    _dispute_newcomers(draft, "foes")

    # Taking one value from each side can bring out another fault, so look until there is none.
    checked = None
    while checked != draft.conflicts:
        checked = list(draft.conflicts)
        for merged in [_party_in(data) for data in draft.results]:
            for path, reason in [*_overdue(draft, merged), *_falsified_by_a_rest(draft, merged)]:
                draft.dispute(("clock",))  # so that either side's choice has a time that fits
                draft.dispute(path)
                draft.note(reason)
            _dispute_refilled_counters(draft, merged)
            for creature in _like_neither_side(draft, merged):
                draft.dispute((creature.section, creature.key))

    for data in draft.results:
        if creatures := _like_neither_side(draft, _party_in(data)):
            keys = listing(creature.key for creature in creatures)
            raise BadParty(f"Merging would leave {keys} in a state that neither version has.")
    _keep_todays_uses(draft)
    return draft


def put(data: Data, path: KeyPath, value: object) -> None:
    """Put a copy of a value at a path. None removes what is there, and any table left empty."""
    key = path[0] if path[0] in data else spelling_in(data, path[0])
    if len(path) > 1:
        table = data.setdefault(key, {})
        if isinstance(table, dict):
            put(table, path[1:], value)
            if not table:
                del data[key]
    elif value is None:
        data.pop(key, None)
    else:
        data[key] = deepcopy(value)


def _as_written(table: Data, path: KeyPath) -> KeyPath:
    keys = []
    for key in path:
        keys.append(spelling_in(table, key))
        table = value_in(table, key, default={})
    return tuple(keys)


def _is_within(path: KeyPath, outer: KeyPath) -> bool:
    return list(map(fold, path[: len(outer)])) == list(map(fold, outer))


def _party_in(data: Data) -> Party:
    """Return the party in a result, or raise BadParty. A file of mutations is not opened."""
    return read_party(with_mutations(data, None, Location()))


def _merge_supplies(draft: Draft) -> None:
    """Add up what both sides used of a supply, and make a conflict of any other change by both."""
    for name in dict.fromkeys(name for side in draft.sides for name in side.supplies):
        before, ours, theirs = (party.supplies.get(name) for party in (draft.base, *draft.sides))
        if before in (ours, theirs):
            continue

        path = ("supplies", name)
        if before is None or ours is None or theirs is None:
            draft.dispute(path)
            draft.note(f"{capital(name)}: both sides changed this, and not only by using some.")
            continue

        we_used = before - ours
        they_used = before - theirs
        left = before - we_used - they_used
        used = f"{capital(name)}: our side used {we_used} and theirs {they_used}"
        if max(ours, theirs) > before:
            draft.dispute(path)
            changes = f"our side went from {before} to {ours}, and theirs to {theirs}"
            draft.note(f"{capital(name)}: {changes}. If both changes count, that makes {left}.")
        elif left < 0:
            draft.dispute(path)
            draft.note(f"{used}, of only {before}.")
        else:
            draft.settle(path, left, left)
            draft.note(f"{used}, which leaves {left} of {before}.")


def _dispute_double_changes(draft: Draft) -> None:
    """Make a conflict of each tally that both sides changed alike, which may be two changes."""
    took_time = all(side.clock != draft.base.clock for side in draft.sides)
    for key, creature in draft.base.creatures.items():
        ours, theirs = (side.creatures.get(key) for side in draft.sides)
        if not ours or not theirs or (ours.foe and is_dead(draft.sides[0].rules, ours)):
            continue
        base_tallies, their_tallies = _tallies(creature), _tallies(theirs)
        for path, now in _tallies(ours).items():
            before = base_tallies.get(path, 0)
            if now == before or now != their_tallies.get(path):
                continue
            if now == _maximum(ours, path) or (took_time and _is_mended(path, now - before)):
                continue  # as after two Rests
            field = path[:1] if path[0] == "conditions" else path  # a list is one value
            draft.dispute((ours.section, key, *field))
            change = f"{ours.name}'s {'.'.join(path)} went from {before} to {now}"
            draft.note(f"{change} on both sides, which may be one change or two.")


def _tallies(creature: Creature) -> dict[KeyPath, float]:
    """Return the numbers that play adds to and takes from. Any of the user's own may be one."""
    values = flatten(creature.own) | {(name,): getattr(creature, name) for name in _TALLIES}
    values |= {("counters", name): counter.now for name, counter in creature.counters.items()}
    values |= {("conditions", each.name): each.level for each in creature.conditions}
    return {path: value for path, value in values.items() if type(value) in (int, float)}


def _maximum(creature: Creature, path: KeyPath) -> int | None:
    if path[0] == "counters":
        return creature.counters[path[1]].max
    return {"hp": creature.full_hp, "lp": creature.max_lp, "sp": creature.max_sp}.get(path[0])


def _is_mended(path: KeyPath, change: float) -> bool:
    """Return whether a Rest could change a tally so, other than by filling it."""
    if path == ("lp",):
        return change > 0
    return change < 0 and path[0] in ("shield", "death_points", "conditions")


def _dispute_newcomers(draft: Draft, section: str) -> None:
    """Make a conflict of each kind of creature that both sides added, unless they added the same.

    Foes count as the same only if all the new ones are, since two encounters may share a kind.
    """
    ours, theirs = (_newcomers_by_kind(draft.base, side, section) for side in draft.sides)
    for kind in ours:
        if kind not in theirs:
            continue
        our_keys = listing(ours[kind], most=4)
        if ours[kind] == theirs[kind] and (section == "characters" or ours == theirs):
            draft.note(f"Both sides added {our_keys}, which counts once.")
            continue
        for key in ours[kind] | theirs[kind]:
            draft.dispute((section, key))
        draft.note(f"Our side added {our_keys}, and theirs added {listing(theirs[kind], most=4)}.")


def _newcomers_by_kind(base: Party, side: Party, section: str) -> dict[str, dict[str, Creature]]:
    """Return the creatures that a side added to a section, by their keys' stem and then by key."""
    kinds: dict[str, dict[str, Creature]] = {}
    for key, creature in side.creatures.items():
        if creature.section == section and key not in base.creatures:
            stem, _ = stem_and_number(key)
            kinds.setdefault(stem, {})[key] = creature
    return kinds


def _like_neither_side(draft: Draft, merged: Party) -> list[Creature]:
    """Return the creatures whose health after the merge is that of neither side.

    Fields that merge cleanly can still collide, as a lower maximum does with healing.
    """
    return [
        creature
        for key, creature in merged.creatures.items()
        if all(_health(merged, key) != _health(side, key) for side in draft.sides)
    ]


def _health(party: Party, key: str) -> tuple[object, ...] | None:
    creature = party.creatures.get(key)
    if creature is None:
        return None
    lp = life_points(party.rules, creature)
    pools = (creature.hp, lp, creature.shield, creature.death_points)
    dying_while_away = creature.away and is_dying(party.rules, creature)
    return pools, state(party.rules, creature), dying_while_away


# The rest puts right what comes of the two sides' clocks having run apart.


def _overdue(draft: Draft, merged: Party) -> Iterator[tuple[KeyPath, str]]:
    """Yield each timer and condition that should have acted by the merged clock, and the reason."""
    earlier, later = sorted(draft.sides, key=lambda party: party.clock.total)
    if merged.clock.total <= earlier.clock.total:
        return
    but = f"but the other side is {describe_time(later.clock)}."
    for name, timer in merged.timers.items():
        if not merged.clock.left(timer.until) and timer != later.timers.get(name):
            yield ("timers", name), f"{capital(name)} is due at {describe_time(timer.until)}, {but}"

    for key, creature in merged.creatures.items():
        path = (creature.section, key, "conditions")
        for condition in creature.conditions:
            if key in later.creatures and condition in later.creatures[key].conditions:
                continue  # it has been through that time
            label = f"{creature.name}'s {capital(condition.name)}"
            is_daily = in_force(merged.rules, condition).is_daily
            if condition.until and not merged.clock.left(condition.until):
                yield path, f"{label} ends at {describe_time(condition.until)}, {but}"
            elif is_daily and earlier.clock.day < merged.clock.day:
                yield path, f"{label} acts each day after day {earlier.clock.day}, {but}"


def _falsified_by_a_rest(draft: Draft, merged: Party) -> Iterator[tuple[KeyPath, str]]:
    """Yield each short timer and condition that a Rest on one side would falsify, and the reason.

    A Rest skips hours, which these do not count. So their end is true only beside a clock of the
    day on which it was written, and only if the other side has not played more time.
    """
    base = draft.base
    if all(side.clock.day == base.clock.day for side in draft.sides):
        return
    ends_by_side = [(side.clock, _played_ends(side)) for side in draft.sides]
    for (path, label), until in _played_ends(merged).items():
        days = []
        has_gained = False
        for clock, ends in ends_by_side:
            own = ends.get((path, label))
            if own == until:
                days.append(clock.day)
            elif own and base.clock.left(clock) > base.rules.rest.hours * 60:
                has_gained = clock.left(own) < merged.clock.left(until)
        if has_gained or (days and merged.clock.day not in days):
            yield path, f"{label} counts only the time that was played, in which the sides differ."


def _played_ends(party: Party) -> dict[tuple[KeyPath, str], Clock]:
    """Return the end of all that is running and skips what a Rest does, by its path and name."""
    ends: dict[tuple[KeyPath, str], Clock] = {}
    for name, timer in party.timers.items():
        if not timer.goes_by_calendar(party.clock):
            ends[("timers", name), capital(name)] = timer.until
    for key, creature in party.creatures.items():
        for condition in creature.conditions:
            if condition.until and not condition.goes_by_calendar(party.clock):
                path = (creature.section, key, "conditions")
                ends[path, f"{creature.name}'s {capital(condition.name)}"] = condition.until
    return {place: until for place, until in ends.items() if party.clock.left(until)}


def _dispute_refilled_counters(draft: Draft, merged: Party) -> None:
    """Make a conflict of each daily counter that the merge would refill on the day it was spent.

    A side that refills a counter and spends it again seems to have left it alone.
    """
    if merged.clock.day == draft.base.clock.day:
        return
    for key, creature in merged.creatures.items():
        for own in _as_they_are_today(draft, merged, key):
            for name, counter in own.counters.items():
                result = creature.counters.get(name, counter)
                if counter.refill == "day" and counter.now < min(counter.max, result.now):
                    draft.dispute((creature.section, key, "counters", name))


def _keep_todays_uses(draft: Draft) -> None:
    """Leave in each `used_today` what was spent on the result's day, on either side."""
    if all(side.clock.day == draft.base.clock.day for side in draft.sides):
        return  # then both lists go on from the base's, and have merged as any list does
    for data in draft.results:
        merged = _party_in(data)
        for key, creature in merged.creatures.items():
            uses: Counter[str] = Counter()
            for own in _as_they_are_today(draft, merged, key):
                uses |= Counter(own.used_today)
            if uses != Counter(creature.used_today):
                put(data, (creature.section, key, "used_today"), list(uses.elements()))


def _as_they_are_today(draft: Draft, merged: Party, key: str) -> list[Creature]:
    """Return a creature as each side has it whose day is that of the merge."""
    sides = [side for side in draft.sides if side.clock.day == merged.clock.day]
    return [side.creatures[key] for side in sides if key in side.creatures]
