"""What a line will do, in a few words, such as `Marcus: 10 → 0 to 8 HP, may be dying`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

from hpcli.advice.extremes import Extremes
from hpcli.model.party import Creature, Party
from hpcli.model.records import Unit, as_text, flatten, marks_by_field, to_plain_data
from hpcli.model.states import STATES, state
from hpcli.model.turn_order import acting_keys
from hpcli.model.words import capital, duration, list_names, listing
from hpcli.rules.events import describe_condition
from hpcli.rules.scene import Outcome

from .labels import state_word

_UNITS = marks_by_field(Creature, Unit)
# These have phrases of their own, or are only the rules' book-keeping.
_NOT_AS_VALUES = (
    "conditions", "counters", "dead", "mutations", "pounds_gained", "used_today", "slap_by",
    "slap_round",
)  # fmt: skip

_Values = Mapping[str, object]


def describe_extremes(party: Party, extremes: Extremes, arrow: str) -> list[str]:
    """Return a phrase for each thing that a rule will do to the party, the graver first.

    `arrow` is the sign between a value and what it becomes.
    """
    if not extremes.outcomes:
        dice = listing(dict.fromkeys(map(str, extremes.rolls)))
        rolls = "rolls initiative" if extremes.rolls_initiative else f"rolls {dice}"
        return [rolls, f"may be refused: {extremes.refusal.cause}"] if extremes.refusal else [rolls]
    if phrases := list(_effects(party, extremes, arrow)):
        return phrases
    # For a new house rule, or healing that is of no use, the events' own words are the clearest.
    told = [event.text for event in extremes.outcomes[0].events]
    if extremes.rolls or not told:
        return ["nothing changes"]
    is_unchanged = all(outcome.party == party for outcome in extremes.outcomes)
    return ["nothing changes", *told] if is_unchanged else told


def _effects(party: Party, extremes: Extremes, arrow: str) -> Iterator[str]:
    """Yield a phrase for each way in which the possible endings differ from the party."""
    endings = [outcome.party for outcome in extremes.outcomes]
    yield from _fight(party, endings)  # it is short, and must not be cut off after a long turn

    # An initiative is not told as a change if it is rolled, or comes or goes with the fight.
    tells_initiative = party.fight and not extremes.rolls_initiative
    comparable = [
        ending if tells_initiative and ending.fight else ending._replace(fight=party.fight)
        for ending in endings
    ]
    yield from _creatures(party, comparable, arrow)
    yield from _values(party.supplies, [ending.supplies for ending in endings], {}, arrow)

    days = [ending.clock.day for ending in endings]
    if min(days) > party.clock.day:
        yield f"day {_span(days)} begins"
    minutes = [_minutes_taken(party, outcome) for outcome in extremes.outcomes]
    if max(minutes) > 0:
        yield f"takes {_span(minutes, duration)}"
    yield from _timers(party, endings)
    if extremes.rolls_initiative:
        yield "rolls initiative"
    for event in extremes.outcomes[0].events:
        if event.kind == "session":
            yield f"a new session begins: {event.text or 'untitled'}"
        elif event.kind == "memo":
            audience = "secret note" if event.secret else "note that the players can read"
            yield f"{audience}: {event.text}"


def _fight(party: Party, endings: list[Party]) -> Iterator[str]:
    rounds = [ending.fight.round for ending in endings if ending.fight]
    if not rounds:
        if party.fight:
            yield "the fight ends"
        return
    if party.fight is None or set(rounds) != {party.fight.round}:
        yield f"round {_span(rounds)}"
    turns = dict.fromkeys(_who_is_up(ending) for ending in endings if ending.fight)
    if list(turns) != [_who_is_up(party)]:
        yield " or ".join(turns)


def _who_is_up(party: Party) -> str:
    keys = set(acting_keys(party.creatures, party.fight))
    names = list_names(creature.name for key, creature in party.creatures.items() if key in keys)
    return f"{names} is up" if len(keys) == 1 else f"{names} are up"


def _creatures(party: Party, endings: list[Party], arrow: str) -> Iterator[str]:
    """Yield a phrase for each creature that changes, or for several that change alike."""

    def may_change(key: str) -> bool:
        before = party.creatures.get(key), _initiative(party, key)
        return any((one.creatures.get(key), _initiative(one, key)) != before for one in endings)

    def worst_state(key: str) -> int:
        return max((_danger(one, key)[0] for one in endings if key in one.creatures), default=0)

    everybody = party.creatures
    for ending in endings:
        everybody = {**ending.creatures, **everybody}  # adds newcomers, and keeps old names
    names_by_change: dict[str, list[str]] = {}
    for key in sorted(filter(may_change, everybody), key=worst_state, reverse=True):
        if change := ", ".join(_changes_of(key, party, endings, arrow)):
            names_by_change.setdefault(change, []).append(everybody[key].name)
    for change, names in names_by_change.items():
        yield f"{list_names(names)}: {change}"


def _changes_of(key: str, party: Party, endings: list[Party], arrow: str) -> Iterator[str]:
    before = party.creatures.get(key)
    afters = [ending.creatures[key] for ending in endings if key in ending.creatures]
    if len(afters) < len(endings):
        yield "may be removed" if afters else "removed"
    elif before is None:
        yield "new"
        if afters[0].shows_hp:
            yield f"{_span([after.hp for after in afters])} HP"
    else:
        yield from _values(_sheet(party, key), [_sheet(one, key) for one in endings], _UNITS, arrow)
        yield from _new_state(key, party, endings)
        yield from _conditions(endings[0], before, afters)
        mutated = [after.mutations != before.mutations for after in afters]
        if any(mutated):
            yield "mutates" if all(mutated) else "may mutate"


def _sheet(party: Party, key: str) -> _Values:
    """Return the plain values on a creature's sheet, by their dotted names."""
    creature = party.creatures[key]
    data = to_plain_data(creature) | to_plain_data(creature.own)
    for name in _NOT_AS_VALUES:
        data.pop(name, None)
    data |= {name: counter.now for name, counter in creature.counters.items()}
    data["initiative"] = _initiative(party, key)
    return {".".join(path): value for path, value in flatten(data).items()}


def _initiative(party: Party, key: str) -> int | None:
    return party.fight.initiative.get(key) if party.fight else None


def _values(
    before: _Values, afters: Sequence[_Values], units: Mapping[str, Unit], arrow: str
) -> Iterator[str]:
    """Yield a phrase such as `9 → 2 HP` or `gold 150 → 350` for each value that may change."""
    for name in dict.fromkeys(chain(before, *afters)):
        old = before.get(name)
        new = [after.get(name) for after in afters]
        if all(value == old for value in new):
            continue
        label = name.replace("_", " ")
        change = f"{arrow} {_span(new)}"
        if old is not None:
            change = f"{as_text(old)} {change}"
        if all(value is True for value in new):
            yield label
        elif old is True and not any(new):
            yield f"no longer {label}"
        elif name in units:
            yield f"{change} {units[name].name}"
        else:
            yield f"{label} {change}"


def _new_state(key: str, party: Party, endings: list[Party]) -> Iterator[str]:
    """Yield a creature's new state, such as `dying`, or nothing if it stays the same.

    If the dice decide, yield `may be` and the worst state, or the best if it can only improve.
    """
    best_first = sorted(endings, key=lambda ending: _danger(ending, key))
    now, *words = (state_word(one.rules, one.creatures[key]) for one in (party, *best_first))
    if len(set(words)) > 1:
        yield f"may be {words[0] if words[-1] == now else words[-1]}"
    elif words[0] != now:
        yield words[0]


def _danger(party: Party, key: str) -> tuple[int, int]:
    """Return a key that is greater the worse off a creature is: by state, and then by points."""
    creature = party.creatures[key]
    return STATES.index(state(party.rules, creature)), -creature.hp - (creature.lp or 0)


def _conditions(ending: Party, before: Creature, afters: list[Creature]) -> Iterator[str]:
    """Yield each condition that is gained, made worse or lost, but not one that counts down."""
    gained: dict[str, list[str]] = {}  # by name, its description in each ending that has it
    for after in afters:
        for condition in after.conditions:
            a_turn_ago = condition._replace(turns=(condition.turns or 0) + 1)
            if condition not in before.conditions and a_turn_ago not in before.conditions:
                gained.setdefault(condition.name, []).append(describe_condition(ending, condition))
    for texts in gained.values():
        text = " to ".join(dict.fromkeys([texts[0], texts[-1]]))
        yield text if len(texts) == len(afters) else f"may be {text}"
    for condition in before.conditions:
        lost = [not after.has(condition.name) for after in afters]
        if all(lost):
            yield f"no longer {capital(condition.name)}"
        elif any(lost):
            yield f"{capital(condition.name)} may end"


def _timers(party: Party, endings: list[Party]) -> Iterator[str]:
    for name in {**party.timers, **endings[0].timers}:
        if all(ending.timers.get(name) == party.timers.get(name) for ending in endings):
            continue
        left = [one.clock.left(one.timers[name].until) for one in endings if name in one.timers]
        if len(left) < len(endings):
            yield f"{name} may end" if left else f"{name} ends"
        else:
            yield f"{name} has {_span(left, duration)} left"


def _minutes_taken(party: Party, outcome: Outcome) -> int:
    """Return the time that was played, which after a Rest is less than the clock has moved."""
    rests = [event.amount for event in outcome.events if event.kind == "recovery"]
    return sum(rests) or party.clock.left(outcome.party.clock)


def _span(values: Sequence[object], spell: Callable[[int], str] = str) -> str:
    """Return `7`, or `2 to 12` for numbers that differ, or `a or b` for anything else."""
    choices = [as_text(value) for value in values if type(value) is not int]
    if numbers := [value for value in values if type(value) is int]:
        ends = sorted({min(numbers), max(numbers)})
        choices.insert(0, " to ".join(map(spell, ends)))
    return " or ".join(dict.fromkeys(choices))
