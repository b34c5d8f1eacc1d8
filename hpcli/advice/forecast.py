"""The forecast of a fight: the party's chances as it is, and after each possible recovery."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import permutations, repeat
from math import sqrt
from typing import NamedTuple

from hpcli.model.errors import BadInput, Hint, Refused
from hpcli.model.party import SIDES, Creature, Party
from hpcli.model.records import as_text, value_in
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, is_standing, living_on
from hpcli.model.validation import armor_key
from hpcli.model.words import capital, list_names, lookup
from hpcli.rules.arms import Arms, Attack, read_arms
from hpcli.rules.defences import typed_defences

from .battle import Battle, Result
from .cases import Progress, plain_party
from .plans import Plan, plans
from .tray import Tray

MAX_TURNS = 50_000_000  # in all the fights together
_USUAL_TURNS = 270_000  # unless a number of fights is given, it is such that they have about these
_FEWEST_FIGHTS = 400
_MOST_FIGHTS = 4_000
_BATCH = 5  # so many fights share one roll of a recovery, which takes longer than they all do
_DEVIATIONS = 1.96  # within which a figure is, 19 times in 20


class Fate(NamedTuple):
    """The chances that a character is dying at some time, and dead at the end."""

    falls: float
    dies: float


class Chances(NamedTuple):
    """How the fights have gone under one plan."""

    plan: Plan
    win: float
    death: float  # that anybody dies
    unfinished: float  # that the fight reaches the limit of rounds
    rounds: float
    characters: dict[str, Fate]
    error: float  # of the least certain chance


class Forecast(NamedTuple):
    """The whole answer."""

    party: Party
    fights: int
    chances: list[Chances]
    not_counted: list[str]


def arms_of(party: Party) -> Arms:
    """Return everybody's attacks and armour, or raise `Refused` if there can be no fight."""
    friends, foes = living_on(party, "party"), living_on(party, "foes")
    targets = [foe for foe in foes if foe.shows_hp]
    if not targets:
        raise Refused("There are no foes to fight.", Hint("name_foes"))
    if not any(is_standing(party.rules, friend) for friend in friends):
        raise Refused("Nobody in the party is standing.")
    return read_arms(party, (friends, targets), (foes, friends))


def forecast_fight(
    party: Party, fights: int | None, seed: str, progress: Progress, *, focus: bool = False
) -> Forecast:
    """Play so many fights against the party's foes under each plan, and return the chances.

    Without a number, a larger fight is played less often, so that the answer is as quick.
    """
    plain = plain_party(party)
    arms = arms_of(party)
    tray = Tray(seed)
    battle = Battle(plain, arms, tray, focus=focus)
    every_plan = plans(plain)
    turns = len(every_plan) * sum(map(_turns_worth, arms.attacks.values()))  # in a round of each
    if fights is None:
        likely_rounds = sqrt(len(arms.attacks))  # roughly, since larger fights last longer
        affordable = round(int(_USUAL_TURNS / (turns * likely_rounds)), -2)
        fights = min(max(affordable, _FEWEST_FIGHTS), _MOST_FIGHTS)
    _require_small(fights, turns)  # so that even a trial fight is not too long
    _require_small(fights, turns * battle.play(battle.start(plain)).rounds)

    heroes = [one.key for one in living_on(party, "party") if one.nature.can_be_dying]
    tallies = [_Tally(plan, heroes) for plan in every_plan]
    batches = range(0, fights, _BATCH)
    for number in progress(range(len(tallies) * len(batches)), "Fighting"):
        tally, done = tallies[number // len(batches)], batches[number % len(batches)]
        if tally.plan.has_dice or not done:
            start = battle.start(tally.plan.play(plain, tray).party, tally.plan.busy)
        tally.add([battle.play(start) for _ in range(min(_BATCH, fights - done))])
    chances = [tally.chances() for tally in tallies]
    return Forecast(party, fights, chances, _not_counted(party, arms))


def _turns_worth(attacks: Sequence[Attack]) -> int:
    """Return a creature's work in a round: one turn, or one for each roll to hit."""
    return max(sum(attack.times * attack.targets for attack in attacks), 1)


def _require_small(fights: int, turns_each: int) -> None:
    most = MAX_TURNS // turns_each
    if fights > most:
        cause = f"That is too large: {fights:,} such fights pass the limit of {MAX_TURNS:,} turns."
        # A round number below the limit, since the next trial may be longer.
        raise BadInput(cause, Hint("fewer_fights", str(10 ** (len(str(most // 2)) - 1))))


class _Tally:
    """Counts what happens in the fights of one plan."""

    def __init__(self, plan: Plan, heroes: Sequence[str]) -> None:
        self.plan = plan
        self._keys = heroes  # in the order of the answer
        self._heroes = set(heroes)
        self._fights = self._batches = self._rounds = 0
        self._counts: Counter[Hashable] = Counter()
        self._squares: Counter[Hashable] = Counter()  # of each batch's counts

    def add(self, batch: Sequence[Result]) -> None:
        happened: list[Hashable] = []
        for winner, rounds, fallen, dead in batch:
            self._rounds += rounds
            # A lost fight is the death of all, and the winners save their dying.
            lost = self._heroes if winner == "foes" else self._heroes & dead
            happened.append(winner)
            happened += zip(repeat("falls"), self._heroes & fallen)
            if lost:
                happened += ["death", *zip(repeat("dies"), lost)]
        self._fights += len(batch)
        self._batches += 1
        for figure, count in Counter(happened).items():
            self._counts[figure] += count
            self._squares[figure] += count**2

    def chances(self) -> Chances:
        fights, counts = self._fights, self._counts
        # A chance of a half is the least certain, but fights that share a roll may be less so.
        variances = [fights / 4]
        if self.plan.has_dice:
            variances += [self._squares[one] - counts[one] ** 2 / self._batches for one in counts]
        return Chances(
            self.plan,
            win=counts["party"] / fights,
            death=counts["death"] / fights,
            unfinished=counts[None] / fights,
            rounds=self._rounds / fights,
            characters={
                key: Fate(counts["falls", key] / fights, counts["dies", key] / fights)
                for key in self._keys
            },
            error=_DEVIATIONS * sqrt(max(variances)) / fights,
        )


def _not_counted(party: Party, arms: Arms) -> list[str]:
    """Return whatever is on the sheets that could change the fight, as `Rend (Ogre 1, 2)`."""
    owners: dict[str, list[str]] = defaultdict(list)
    for members, enemies in permutations(living_on(party, side) for side in SIDES):
        suffered = [attack for enemy in enemies for attack in arms.attacks[enemy.key]]
        for one in members:
            for thing in dict.fromkeys(_left_out(party.rules, one, arms, suffered)):
                owners[thing].append(one.name)
    return [f"{thing} ({list_names(names)})" for thing, names in owners.items()]


def _left_out(rules: Rules, one: Creature, arms: Arms, suffered: list[Attack]) -> Iterator[str]:
    paid_with = {attack.counter for attack in arms.attacks[one.key] if attack.cost}
    listed = value_in(one.own, "not_counted", default=[])
    yield from map(as_text, listed if isinstance(listed, list) else [listed])
    yield from (capital(key) for key in one.counters if key not in paid_with)
    if one.sp and None not in paid_with:
        yield "spells"
    if lookup("morale", one.own):
        yield "morale"
    if one.remind and (one.nature.is_marker or any(one.remind._replace(turn=None))):
        yield "reminders"
    for condition in conditions_in_force(rules, one):
        acts = condition.is_harming or condition.heals or condition.disables
        if not (acts or condition.max_hp or condition.no_healing):
            yield f"being {capital(condition.name)}"
    if suffered and armor_key(one) and one.key not in arms.armor and not one.reduction:
        yield "armor against a percentage"
    if typed_defences(one) and any(not type for each in suffered for _, type in each.damage):
        yield "defences against damage with no type"
    if not rules.damage.classic and (one.resist or one.vulnerable):
        yield "what defences do to a roll to hit"
