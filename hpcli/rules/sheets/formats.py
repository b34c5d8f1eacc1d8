"""When a party needs the latest format, and what becomes of the user's keys that it takes."""

from collections.abc import Iterable, Mapping
from typing import Any

from hpcli.rules.errors import Message
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.play.events import Event
from hpcli.rules.play.scene import Outcome
from hpcli.rules.schema.kinds import FORMAT, Location
from hpcli.rules.schema.records import is_record, kinds, later_values, values
from hpcli.rules.words import fold, listing, lookup


def upgraded(before: Party, outcome: Outcome) -> Outcome:
    """The outcome in the latest format if it needs that, with none of the user's keys in a field's way."""
    party = outcome.party
    if party.format < FORMAT:
        if not _uses_latest(party, before):
            return outcome
        # The file tells of these renamings itself, along with those that a party does not hold.
        creatures = {
            key: _with_own_keys_free(creature) for key, creature in party.creatures.items()
        }
        return outcome._replace(party=party._replace(creatures=FrozenMap(creatures), format=FORMAT))
    newcomers = [
        c for key, c in party.creatures.items() if key not in before.creatures and _clashes(c)
    ]
    if not newcomers:
        return outcome
    renamed = {creature.key: _with_own_keys_free(creature) for creature in newcomers}
    told = renaming({key: free_name(key, c.own) for c in newcomers for key in _clashes(c)}.items())
    party = party._replace(creatures=FrozenMap({**party.creatures, **renamed}))
    return Outcome(party, (*outcome.events, Event("upgrade", None, told)))


def _uses_latest(party: Party, before: Party) -> bool:
    changed = _needs_latest(party.creatures, before.creatures) or _needs_latest(
        party.fight, before.fight
    )
    return changed or bool(party.table.columns or party.supplies or party.timers)


def _needs_latest(value: Any, old: Any) -> bool:
    """Whether what has changed cannot be said in format 1."""
    if value is old or value == old:
        return False
    if is_record(value):
        record: Any = type(value)
        return any(
            _is_new_value(record, name, item, getattr(old, name, None))
            if name in kinds(record, 1)
            else item != record._field_defaults[name]
            for name, item in values(value).items()
        )
    if isinstance(value, Mapping):
        return any(_needs_latest(item, (old or {}).get(key)) for key, item in value.items())
    if type(value) is tuple:
        return any(_needs_latest(item, None) for item in set(value).difference(old or ()))
    return False


def _is_new_value(record: type, name: str, value: object, old: object) -> bool:
    later = later_values(record).get(name)
    return later.found_in(value, besides=old) if later else _needs_latest(value, old)


def _clashes(creature: Creature) -> list[str]:
    return [key for key in creature.own if fold(key) in kinds(Creature)]


def _with_own_keys_free(creature: Creature) -> Creature:
    names = {key: free_name(key, creature.own) for key in _clashes(creature)}
    own = {names.get(key, key): value for key, value in creature.own.items()}
    return creature._replace(own=FrozenMap(own)) if names else creature


def free_name(key: str, neighbours: Iterable[str]) -> str:
    """`role` becomes `my_role`, or `my_my_role` if that is taken."""
    name = f"my_{key}"
    return free_name(name, neighbours) if lookup(name, neighbours) else name


def renaming(names: Iterable[tuple[str, str]]) -> str:
    changes = listing(f"{old} is now {new}" for old, new in dict.fromkeys(names))
    return changes and f"Among your own keys, {changes}."


def inactive_notices(at: Location, label: str) -> list[Message]:
    """One line for a whole file, where it holds what a later format would switch on."""
    keys = listing(dict.fromkeys(path[-1] for path in at.inactive), most=6)
    return (
        [Message(f"{label}: `format = {FORMAT}` at the top would switch on {keys}.")]
        if keys
        else []
    )
