"""A forecast in a few words, such as `Marcus: 10 → 0 to 8 HP, may be dying`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

from hpcli.advice.forecast import Forecast
from hpcli.model.party import Creature, Party
from hpcli.model.records import Unit, flatten, marks_by_field, to_plain_data
from hpcli.model.states import STATES, state
from hpcli.model.words import capital, duration, list_names, listing
from hpcli.rules.events import describe_condition
from hpcli.rules.queries import as_text
from hpcli.rules.scene import Outcome

from .labels import acting_keys, state_word

_UNITS = marks_by_field(Creature, Unit)
# These have phrases of their own, or are only the rules' book-keeping.
_NOT_AS_VALUES = (
    "conditions", "counters", "dead", "mutations", "pounds_gained", "used_today", "slap_by",
    "slap_round",
)  # fmt: skip

_Values = Mapping[str, object]


def describe_forecast(party: Party, forecast: Forecast, arrow: str) -> list[str]:
    """Return a phrase for each thing that a rule will do to the party, the graver first.

    `arrow` is the sign between a value and what it becomes.
    """
    if not forecast.outcomes:
        dice = listing(dict.fromkeys(map(str, forecast.rolls)))
        rolls = "rolls initiative" if forecast.rolls_initiative else f"rolls {dice}"
        return [rolls, f"may be refused: {forecast.refusal.cause}"] if forecast.refusal else [rolls]
    if phrases := list(_Effects(party, forecast, arrow).phrases()):
        return phrases
    # For a new house rule, or healing that is of no use, the events' own words are the clearest.
    told = [event.text for event in forecast.outcomes[0].events]
    if forecast.rolls or not told:
        return ["nothing changes"]
    is_unchanged = all(outcome.party == party for outcome in forecast.outcomes)
    return ["nothing changes", *told] if is_unchanged else told


class _Effects:
    """Puts into words how some possible endings differ from the party as it is."""

    def __init__(self, party: Party, forecast: Forecast, arrow: str) -> None:
        self._party = party
        self._forecast = forecast
        self._endings = [outcome.party for outcome in forecast.outcomes]
        self._arrow = arrow

    def phrases(self) -> Iterator[str]:
        yield from self._fight()  # it is short, and must not be cut off after a long turn
        yield from self._creatures()
        supplies = [ending.supplies for ending in self._endings]
        yield from self._values(self._party.supplies, supplies, units={})
        yield from self._time()
        yield from self._timers()
        if self._forecast.rolls_initiative:
            yield "rolls initiative"
        for event in self._forecast.outcomes[0].events:
            if event.kind == "session":
                yield f"a new session begins: {event.text or 'untitled'}"
            elif event.kind == "memo":
                audience = "secret note" if event.secret else "note that the players can read"
                yield f"{audience}: {event.text}"

    def _creatures(self) -> Iterator[str]:
        """Yield a phrase for each creature that changes, or for several that change alike."""
        names_by_change: dict[str, list[str]] = {}
        everybody = dict(self._party.creatures)
        for ending in self._endings:
            everybody = {**ending.creatures, **everybody}  # adds newcomers, and keeps old names
        for key in sorted(filter(self._may_change, everybody), key=self._worst_state, reverse=True):
            if change := ", ".join(self._changes_of(key)):
                names_by_change.setdefault(change, []).append(everybody[key].name)
        for change, names in names_by_change.items():
            yield f"{list_names(names)}: {change}"

    def _may_change(self, key: str) -> bool:
        before = self._party.creatures.get(key), self._initiative(self._party, key)
        return any(
            (ending.creatures.get(key), self._initiative(ending, key)) != before
            for ending in self._endings
        )

    def _initiative(self, party: Party, key: str) -> int | None:
        """Return a creature's initiative in `party`, which is the present party or an ending.

        It is None if initiative is rolled, or no fight is on at present. In an ending where
        the fight is over it is the present one, so that its loss is not told as a change.
        """
        if self._forecast.rolls_initiative or not self._party.fight:
            return None
        return (party.fight or self._party.fight).initiative.get(key)

    def _worst_state(self, key: str) -> int:
        endings = [ending for ending in self._endings if key in ending.creatures]
        return max((_danger(ending, key)[0] for ending in endings), default=0)

    def _changes_of(self, key: str) -> Iterator[str]:
        before = self._party.creatures.get(key)
        afters = [ending.creatures[key] for ending in self._endings if key in ending.creatures]
        if len(afters) < len(self._endings):
            yield "may be removed" if afters else "removed"
            return
        if before is None:
            yield "new"
            if afters[0].shows_hp:
                yield f"{_span([after.hp for after in afters])} HP"
            return
        sheets = [self._sheet(ending, key) for ending in self._endings]
        yield from self._values(self._sheet(self._party, key), sheets, _UNITS)
        yield from self._state(key)
        yield from self._conditions(before, afters)
        mutated = [after.mutations != before.mutations for after in afters]
        if any(mutated):
            yield "mutates" if all(mutated) else "may mutate"

    def _sheet(self, party: Party, key: str) -> _Values:
        """Return the plain values on a creature's sheet, by their dotted names."""
        creature = party.creatures[key]
        data = to_plain_data(creature) | to_plain_data(creature.own)  # the user's own keys
        for name in _NOT_AS_VALUES:
            data.pop(name, None)
        data |= {name: counter.now for name, counter in creature.counters.items()}
        data["initiative"] = self._initiative(party, key)
        return {".".join(path): value for path, value in flatten(data).items()}

    def _values(
        self, before: _Values, afters: Sequence[_Values], units: Mapping[str, Unit]
    ) -> Iterator[str]:
        """Yield a phrase such as `9 → 2 HP` or `gold 150 → 350` for each value that may change."""
        for name in dict.fromkeys(chain(before, *afters)):
            old = before.get(name)
            new = [after.get(name) for after in afters]
            if all(value == old for value in new):
                continue
            label = name.replace("_", " ")
            change = f"{self._arrow} {_span(new)}"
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

    def _state(self, key: str) -> Iterator[str]:
        """Yield a creature's new state, such as `dying`, or nothing if it stays the same.

        If the dice decide, yield `may be` and the worst state, or the best if it can only improve.
        """
        best_first = sorted(self._endings, key=lambda party: _danger(party, key))
        words = [state_word(party.rules, party.creatures[key]) for party in best_first]
        now = state_word(self._party.rules, self._party.creatures[key])
        if len(set(words)) > 1:
            yield f"may be {words[0] if words[-1] == now else words[-1]}"
        elif words[0] != now:
            yield words[0]

    def _conditions(self, before: Creature, afters: Sequence[Creature]) -> Iterator[str]:
        """Yield each condition that is gained, made worse or lost.

        One that has only counted down by a turn is not mentioned.
        """
        gained: dict[str, list[str]] = {}  # by name, its description in each ending that has it
        for after in afters:
            for condition in after.conditions:
                a_turn_ago = condition._replace(turns=(condition.turns or 0) + 1)
                if condition not in before.conditions and a_turn_ago not in before.conditions:
                    text = describe_condition(self._endings[0], condition)
                    gained.setdefault(condition.name, []).append(text)
        for texts in gained.values():
            text = " to ".join(dict.fromkeys([texts[0], texts[-1]]))
            yield text if len(texts) == len(afters) else f"may be {text}"
        for condition in before.conditions:
            lost = [not after.has(condition.name) for after in afters]
            if all(lost):
                yield f"no longer {capital(condition.name)}"
            elif any(lost):
                yield f"{capital(condition.name)} may end"

    def _fight(self) -> Iterator[str]:
        now = self._party.fight
        fights = [ending.fight for ending in self._endings]
        if now and not any(fights):
            yield "the fight ends"
        rounds = [fight.round for fight in fights if fight]
        if rounds and (now is None or set(rounds) != {now.round}):
            yield f"round {_span(rounds)}"
        turns = dict.fromkeys(_who_is_up(ending) for ending in self._endings if ending.fight)
        if turns and list(turns) != [_who_is_up(self._party)]:
            yield " or ".join(turns)

    def _time(self) -> Iterator[str]:
        days = [ending.clock.day for ending in self._endings]
        passed = [_minutes_taken(self._party, outcome) for outcome in self._forecast.outcomes]
        if min(days) > self._party.clock.day:
            yield f"day {_span(days)} begins"
        if max(passed) > 0:
            yield f"takes {_span(passed, duration)}"

    def _timers(self) -> Iterator[str]:
        for name in {**self._party.timers, **self._endings[0].timers}:
            timers = [ending.timers.get(name) for ending in self._endings]
            if all(timer == self._party.timers.get(name) for timer in timers):
                continue
            running = [ending for ending in self._endings if name in ending.timers]
            left = [ending.clock.left(ending.timers[name].until) for ending in running]
            if len(left) < len(timers):
                yield f"{name} may end" if left else f"{name} ends"
            else:
                yield f"{name} has {_span(left, duration)} left"


def _minutes_taken(party: Party, outcome: Outcome) -> int:
    """Return the time that was played, which after a Rest is less than the clock has moved."""
    rests = [event.amount for event in outcome.events if event.kind == "recovery"]
    return sum(rests) or party.clock.left(outcome.party.clock)


def _span(values: Sequence[object], spell: Callable[[int], str] = str) -> str:
    """Return `7`, or `2 to 12` for numbers that differ, or `a or b` for anything else."""
    numbers = [value for value in values if type(value) is int]
    choices = []
    if numbers:
        ends = sorted({min(numbers), max(numbers)})
        choices.append(" to ".join(map(spell, ends)))
    choices += [as_text(value) for value in values if type(value) is not int]
    return " or ".join(dict.fromkeys(choices))


def _who_is_up(party: Party) -> str:
    keys = set(acting_keys(party))
    names = list_names(creature.name for key, creature in party.creatures.items() if key in keys)
    verb = "is" if len(keys) == 1 else "are"
    return f"{names} {verb} up"


def _danger(party: Party, key: str) -> tuple[int, int]:
    """Return a key that is greater the worse off a creature is: by state, and then by points."""
    creature = party.creatures[key]
    return STATES.index(state(party.rules, creature)), -creature.hp - (creature.lp or 0)
