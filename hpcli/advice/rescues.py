"""Rescues in a forecast fight: which is best, what it costs, and what it does."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, partial
from inspect import unwrap
from typing import NamedTuple

from hpcli.model.containers import FrozenMap
from hpcli.model.dice import HighDice
from hpcli.model.errors import Refused
from hpcli.model.party import Party
from hpcli.rules.healing import heal
from hpcli.rules.inspiration import slap
from hpcli.rules.recoveries import use
from hpcli.rules.resources import find_stock
from hpcli.rules.scene import Scene

from .aids import POTION
from .cases import Step, with_creature
from .fighters import Case, Fighters
from .odds import weigh_options

BY_TWO = "slap-by-two"
_FRIENDS = ("\0first", "\0second")  # stand-ins, with keys that no party has

Uses = tuple[str, ...]  # what somebody has used today
Supplies = tuple[tuple[str, int], ...]  # which is quicker to look up than a mapping


class Rescue(NamedTuple):
    """A rescue that the rules allow, and how it leaves the daily uses and the supplies."""

    name: str
    patients_uses: Uses
    helpers_uses: Uses
    supplies: Supplies


class Rescues:
    """What the rules say of rescues, each of which is named as in `hp options`."""

    def __init__(self, party: Party, fighters: Fighters) -> None:
        self._fighters = fighters
        self._listed = FrozenMap(dict.fromkeys(party.supplies, 1))
        recoveries = party.rules.all_recoveries.items()
        self._names = [name for name, one in recoveries if not (one.minutes or one.leisurely)]
        self._names.append(BY_TWO)
        if find_stock(party, party.rules.potion.uses):
            self._names.append("potion")
        self._allowed: dict[Hashable, list[Rescue]] = {}
        self._ranked: dict[Hashable, tuple[str, ...]] = {}

    def allowed(self, patient: Case, uses: tuple[Uses, Uses], supplies: Supplies) -> list[Rescue]:
        """Return the rescues that could be given, best first.

        `uses` are the patient's and the helper's.
        """
        creature = patient.creature
        # Only these decide which is likeliest to get somebody up, so patients share a ranking.
        plight = creature.lp, creature.conditions, creature.slap_pending
        names = self._ranked.get(plight)
        if names is None:
            names = self._ranked[plight] = self._rank(patient)
        allowed = self._allowed.get((names, uses, supplies))
        if allowed is None:
            allowed = self._allowed[names, uses, supplies] = []
            keys = patient.key, _FRIENDS[0]
            for name in names:
                party = self._around(patient)._replace(supplies=dict(supplies))
                scene = Scene(party, HighDice())
                for key, used in zip(keys, uses, strict=True):
                    scene.put(scene.creatures[key]._replace(used_today=used))
                with suppress(Refused):
                    _giving(name, _FRIENDS[:1])(scene, patient.key)
                    patients, helpers = (scene.creatures[key].used_today for key in keys)
                    left = tuple(scene.party.supplies.items())
                    allowed.append(Rescue(name, patients, helpers, left))
        return allowed

    def given(self, name: str, patient: Case, helper: str) -> Case:
        """Return the patient after a rescue. Only a slap that is left pending knows its giver."""
        helpers = (helper,) if name == "slap" else _FRIENDS
        return self._fighters.after(patient, _giving(name, helpers), None, helpers)

    def _rank(self, patient: Case) -> tuple[str, ...]:
        """Return the rescues that would heal the patient if nothing had been used, best first.

        A slap by one friend, which takes two rounds, comes last.
        """
        creature = patient.creature
        if creature.slap_pending is not None:
            return ()
        party = self._around(patient)._replace(supplies=self._listed)
        options = weigh_options(party, creature, POTION, only=self._names)
        names = tuple(aid.name for aid, prospect, _ in options if prospect and prospect.mean)
        return (*names, "slap") if BY_TWO in names else names

    def _around(self, patient: Case) -> Party:
        party = self._fighters.beside(patient.status.awaits.union(_FRIENDS), None)
        return with_creature(party, patient.creature)


@cache  # a step is remembered by its identity
def _giving(name: str, helpers: tuple[str, ...]) -> Step:
    if name in ("slap", BY_TWO):
        return partial(unwrap(slap), by=helpers)
    if name == "potion":
        return partial(unwrap(heal), amount=POTION, potion=True)
    return lambda scene, patient: unwrap(use)(scene, name, patient, by=helpers[0])
