"""Changing a creature's sheet: its fields by name, and its level."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Any

from hpcli.model import turn_order
from hpcli.model.containers import FrozenMap
from hpcli.model.dice import MAX_NUMBER, Dice, parse_amount
from hpcli.model.errors import BadInput, Correction, Hint, Refused
from hpcli.model.kinds import Location, read_or_raise, signed
from hpcli.model.names import Names, skipped, targets
from hpcli.model.party import REWARDS, Creature, Party, keys_of, names_of
from hpcli.model.records import as_text, changed_values, intended_field, pools, to_plain_data
from hpcli.model.settings import Rules
from hpcli.model.states import cause_of_death, is_dead, is_dying, is_immortal
from hpcli.model.validation import SHORT_NAMES, key_meant, read_creature
from hpcli.model.words import closest, fold, lookup, lower

from .assignments import Assignment, apply_assignment, read_assignment
from .dying import tell_if_still_dying
from .events import POOLS, Event
from .queries import FIELDS, own_keys
from .roster import settle_roster
from .scene import Outcome, Scene, rule

# `hp get` answers these, but they follow from other fields. Each has the hint for setting it.
_DERIVED_FIELDS = {
    "state": Hint("change_pools"),
    "bloodied": Hint("change_pools"),
    "turns_left": Hint("change_pools"),
    "initiative": Hint("set_initiative"),
    "init": Hint("set_initiative"),
}


@rule
def set_fields(
    scene: Scene, names: Names, assignments: Sequence[str], *, new: bool = False
) -> None:
    """Apply `FIELD=VALUE`, `FIELD+=VALUE` and `FIELD-=VALUE`. A lower maximum caps its pool.

    An unknown field becomes a key of the user's own. If it looks like a typo, that takes `new`.
    """
    changes = [read_assignment(text) for text in assignments]
    keys_in_use = own_keys(scene.party)
    for change in changes:
        is_hit_die = fold(change.key) == "hd" and not new and not lookup("hd", keys_in_use)
        if is_hit_die and change.value.isdigit():
            cause = f"hd={change.value} could be the number of Hit Dice, or the size of each."
            raise BadInput(cause, f"Give level={change.value} or hit_die=d{change.value}.")
    left_out = skipped(scene.party, names)
    edits = []
    for creature in _sheets_to_change(scene, names):
        resolved = [
            change._replace(key=_resolve_key(change.key, creature, keys_in_use, new=new))
            for change in changes
        ]
        _edit_creature(scene, scene.creatures[creature.key], resolved)
        edits.append((creature, resolved))
    settle_roster(scene)
    scene.tell_of_skipped(left_out)
    _tell_of_keys_begun_at_zero(scene, edits)
    if edits:  # one creature's warnings speak for all
        _warn_of_idle_keys(scene, *edits[0])


def _sheets_to_change(scene: Scene, names: Names) -> list[Creature]:
    """Return those named. Only a word for several leaves out the dead and the absent."""
    found = targets(scene.party, names, dead=True)
    return [one for one, by_name in found if by_name or not is_dead(scene.rules, one)]


def with_fields(
    party: Party, dice: Dice, add: Callable[[Party, Dice], Outcome], assignments: Sequence[str]
) -> Outcome:
    """Play a rule that adds creatures, and set fields on each before it joins any fight."""
    added = add(party._replace(fight=None), dice)
    newcomers = [key for key in added.party.creatures if key not in party.creatures]
    edited = set_fields(added.party, dice, newcomers, assignments)
    joined = rule(settle_roster)(edited.party._replace(fight=party.fight), dice)
    # A new sheet has no earlier values to tell of, but the HP that it appeared with.
    told = [
        event._replace(change=0) for event in edited.events if event.kind != "set" or event.pools
    ]
    arrivals = [_with_current_name(event, edited.party) for event in added.events]
    return Outcome(joined.party, (*arrivals, *told, *joined.events))


def _with_current_name(event: Event, party: Party) -> Event:
    if event.who is None or not event.predicate:
        return event
    name = party.creatures[event.who].name
    return event._replace(subject=name, text=f"{name} {event.predicate}")


def _tell_of_keys_begun_at_zero(
    scene: Scene, edits: list[tuple[Creature, list[Assignment]]]
) -> None:
    """Say who had no key of the user's own for `+=` or `-=` to change."""
    lacking: dict[str, list[Creature]] = {}
    for creature, changes in edits:
        for change in changes:
            if change.sign and change.key not in FIELDS and change.key not in creature.own:
                lacking.setdefault(change.key, []).append(creature)
    for key, creatures in lacking.items():
        text = f"{names_of(creatures)} had no {key}, so it began at 0."
        scene.tell("note", creatures[0], text, about=keys_of(creatures))


def _resolve_key(name: str, creature: Creature, keys_in_use: list[str], *, new: bool) -> str:
    """Return the key that a typed name means: one of the user's own, a field, or a new key."""
    if not new:
        name = key_meant(name, creature)
    if name in creature.own:
        return name
    if known_key := lookup(name, [*creature.own, *FIELDS, "notes", *keys_in_use]):
        return known_key
    if not name or fold(name) in _DERIVED_FIELDS:
        hint = _DERIVED_FIELDS.get(fold(name), "")
        raise BadInput(f"{name!r} is not a field that can be set.", hint)
    may_be_a_typo = len(name) > 2 and name not in SHORT_NAMES.values()
    if not new and may_be_a_typo and (likely := _intended_key(name, keys_in_use)):
        cause = f"{name!r} is not a field. Did you mean {likely}?"
        raise BadInput(cause, Hint("say_new"), corrections=[Correction(name, likely)])
    return name


def _intended_key(name: str, keys_in_use: list[str]) -> str | None:
    """Return the field or own key that an unknown name is probably a typo or short for."""
    if likely := intended_field(name, Creature):
        return likely
    for field in FIELDS:
        if field.startswith(f"{fold(name)}_"):
            return field
    return closest(name, [*keys_in_use, "notes"], cutoff=0.8)


def _edit_creature(scene: Scene, old: Creature, changes: Sequence[Assignment]) -> None:
    # These are two tables, since in an older format an own key may be spelled like a field.
    sheet = to_plain_data(old)
    own = to_plain_data(old.own)
    if not old.max_sp:
        del sheet["sp"]  # so that a first max_sp starts full
    for change in changes:
        kind = None if change.key in old.own else FIELDS.get(change.key)
        apply_assignment(scene, sheet if kind else own, change, kind)

    assigned_keys = {change.key for change in changes}
    max_lp_removed = "max_lp" in assigned_keys and "max_lp" not in sheet
    if max_lp_removed and "lp" not in assigned_keys:
        sheet.pop("lp", None)

    new = read_or_raise(lambda at: read_creature(old.key, sheet, at, foe=old.foe))
    new = new._replace(own=FrozenMap(own))
    for pool, limits in pools(Creature).items():
        if pool in assigned_keys and pool in sheet and not getattr(new, limits.maximum):
            raise BadInput(f"{old.name} has no {limits.maximum}.", f"Set {limits.maximum} too.")
    _require_allowed(scene, old, new)
    if scene.rules.death.points:
        new = new._replace(death_points=min(new.death_points, scene.rules.death.points))
    _tell_changes(scene, old, new, changes)
    if new.hidden and not old.hidden and not old.away:
        text = f"The players' log keeps what they have already seen of {new.name}."
        scene.tell("note", new, text)
    _warn_of_caps(scene, new, sheet, assigned_keys)
    new = scene.put(new)
    if new.hp > old.hp and is_dying(scene.rules, old):
        tell_if_still_dying(scene, new)


def _require_allowed(scene: Scene, old: Creature, new: Creature) -> None:
    turn_id = partial(turn_order.turn_id, scene.creatures, scene.fight)
    if scene.fight and (new.group != old.group or turn_id(new) != turn_id(old)):
        raise Refused("You cannot change who shares a turn during a fight.", Hint("end_fight"))
    if new.away != old.away and (scene.fight or is_dying(scene.rules, new)):
        cause = "The field away cannot be set during a fight, or for somebody who is dying."
        raise Refused(cause, Hint("use_away"))
    if new.role == "summon" and old.role != "summon" and not new.summoned_by:
        raise Refused(f"{old.name} cannot be a summon without a summoner.", "Set summoned_by too.")
    if is_immortal(scene.rules, new):
        raise Refused(f"These rules have no Death Points, so {old.name} needs max_lp.")
    if old.dead and not new.dead and (limit := cause_of_death(scene.rules, new)):
        raise Refused(f"{old.name} would still be dead, at {limit}.", Hint("revive", old.key))


def _tell_changes(
    scene: Scene, old: Creature, new: Creature, changes: Sequence[Assignment]
) -> None:
    """Tell one sentence for each key that was assigned, then for each that changed as a result."""
    assigned_keys = [change.key for change in changes]
    added_to = {change.key for change in changes if change.sign}
    before = to_plain_data(old) | to_plain_data(old.own)
    after = to_plain_data(new) | to_plain_data(new.own)
    for key in dict.fromkeys([*assigned_keys, *before, *after]):
        was, now = before.get(key), after.get(key)
        differences = changed_values(key, was, now)
        detail = "; ".join(f"{name} {first} -> {second}" for name, first, second in differences)
        if not detail and key not in assigned_keys:
            continue
        detail = detail or f"{key} stays {as_text(now)}"
        becomes = old._replace(**{key: getattr(new, key)}) if key in POOLS else None
        about = _creatures_named_in(old, key) + _creatures_named_in(new, key)
        text = f"{old.name}: {detail}."
        gained = _gain(key, was, now, new, is_added=key in added_to) if key in assigned_keys else 0
        scene.tell(
            "set", old, text, becomes=becomes, about=about, detail=detail, topic=key, change=gained
        )


def _gain(key: str, was: object, now: object, new: Creature, *, is_added: bool) -> int:
    """Return what a number on a sheet has gained or lost in play, or 0 if it was only corrected.

    That is any change to HP, LP or the level, and what `+=` and `-=` do to the user's own keys.
    HP that a lower maximum has taken are no loss.
    """
    if was is None and is_added:
        was = 0
    if type(was) is not int or type(now) is not int:
        return 0
    if key == "hp":
        return now - min(was, new.full_hp)
    if key == "lp":
        return now - min(was, new.max_lp or was)
    if key == "level" or (key in new.own and (is_added or fold(key) in REWARDS)):
        return now - was
    return 0


def _creatures_named_in(creature: Creature, field: str) -> list[str]:
    if field == "conditions":
        return [key for condition in creature.conditions for key in condition.awaited]
    if field in ("slap_by", "summoned_by") and (key := getattr(creature, field)):
        return [key]
    return []


def _warn_of_caps(
    scene: Scene, new: Creature, sheet: dict[str, Any], assigned_keys: Container[str]
) -> None:
    """Warn of each assigned number that is higher in the edited sheet than the creature got."""

    def warn_if_capped(name: str, wanted: object, actual: int, limit: str) -> None:
        if wanted is not None and signed(wanted, Location()) > actual:
            predicate = f"has {name} capped at {actual}, not {wanted}. Raise {limit} for more."
            scene.tell_of("warning", new, predicate)

    for pool, kind in pools(Creature).items():
        if pool in assigned_keys:
            warn_if_capped(pool, sheet.get(pool), getattr(new, pool), kind.maximum)
    if "death_points" in assigned_keys:
        wanted = sheet.get("death_points")
        warn_if_capped("death_points", wanted, new.death_points, "the rule death.points")
    if "counters" in assigned_keys:
        for name, written in sheet.get("counters", {}).items():
            counter = new.counters.get(lower(name))
            if counter and isinstance(written, dict):
                path = f"counters.{name}"
                warn_if_capped(path, written.get("now"), counter.now, f"{path}.max")


def _idle_key_warning(rules: Rules, creature: Creature, key: str) -> Event | None:
    """Return a warning if a key on a creature's sheet looks like a rule, but does nothing."""
    if fold(key) == "regen" and key in creature.own:
        text = f"{creature.name}: {key} is a key of your own, and does nothing."
        hint = Hint("regenerate", creature.key)
    elif fold(key) in ("lp", "max_lp") and creature.max_lp and not rules.life_points:
        text = f"{creature.name}: {key} does nothing, since these rules have no Life Points."
        hint = Hint("use_life_points")
    else:
        return None
    return Event("warning", creature.key, text, about=(creature.key,), hint=hint)


def _warn_of_idle_keys(scene: Scene, creature: Creature, changes: list[Assignment]) -> None:
    for key in dict.fromkeys(change.key for change in changes):
        if warning := _idle_key_warning(scene.rules, scene.creatures[creature.key], key):
            scene.retell([warning])
        if fold(key) == "attacks" and key in scene.creatures[creature.key].own:
            from .arms import attacks_of

            try:
                attacks_of(scene.creatures[creature.key])
            except Refused as gap:
                scene.tell_of("warning", creature, f"has {gap.cause}")


def idle_key_warnings(party: Party) -> list[Event]:
    """Return a warning for each idle key in the party, naming the first creature that has it."""
    warnings: dict[str, Event] = {}
    for creature in party.creatures.values():
        for key in (*creature.own, "lp"):
            if warning := _idle_key_warning(party.rules, creature, key):
                warnings.setdefault(fold(key), warning)
    return list(warnings.values())


@rule
def level_up(scene: Scene, names: Names, amount: str | None = None) -> None:
    """Raise each level by one, and both HP and their maximum by the amount or else the hit die.

    Dice are rolled for each creature.
    """
    for creature in _sheets_to_change(scene, names):
        if creature.nature.is_marker or is_dead(scene.rules, creature):
            reason = "a marker" if creature.nature.is_marker else "dead"
            raise Refused(f"{creature.name} is {reason}, and gains no level.")
        roll = scene.roll(parse_amount(amount or creature.hit_die))
        gain = roll.points
        level = creature.level + 1
        max_hp = creature.max_hp + gain
        if max(max_hp, level) > MAX_NUMBER:
            raise Refused(f"{creature.name} would pass the limit of {MAX_NUMBER:,}.")

        raised = creature._replace(level=level, max_hp=max_hp, hp=creature.hp + gain)
        rolled = f" ({roll})" if roll.amount.has_dice else ""
        predicate = f"reaches level {level}, and gains {gain} HP{rolled}."
        scene.tell_of(
            "level", creature, predicate, amount=gain, becomes=raised, roll=roll, detail=str(level)
        )
        raised = scene.put(raised)
        tell_if_still_dying(scene, raised)
    scene.tell_of_skipped(skipped(scene.party, names))
