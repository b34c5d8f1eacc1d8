"""The forecast of a fight: its fights a second against the public rules, and its default answer."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

from comparisons import HIT, Comparison, new_party
from jobs import HP, Job

from hpcli import rules
from hpcli.advice.forecast import forecast_fight

SLOW_FIGHTS = 40
QUICK_FIGHTS = (4_000, 20_000)
RUNS = 3

HERO = {"max_hp": 20, "max_lp": 6, "armor": 14, "attacks": ["sword +4 1d8"]}
FOE = {"max_hp": 15, "armor": 13, "attacks": ["axe +4 1d8"]}
HURT_HERO = """
[characters.c{number}]
level = 3
hit_die = "d8"
hp = {hp}
max_hp = {max_hp}
max_lp = 10
armor = 14
attacks = ["sword +5 1d8+3 sharp"]
"""
GOBLIN = '[foes.goblin-{number}]\nmax_hp = 7\narmor = 13\nattacks = ["spear +4 1d6+2 sharp"]\n'
OGRE = '[foes.ogre-{number}]\nmax_hp = 30\narmor = 11\nattacks = ["club +6 2d8+4 blunt"]\n'


def slow_fight(party: rules.Party, dice: rules.RandomDice) -> None:
    """Play a fight by the forecast's tactics, with one call of a public rule for each deed."""
    party = rules.start_fight(party, dice).party
    while party.fight:
        states = {key: rules.state(party.rules, one) for key, one in party.creatures.items()}
        standing = {key for key in states if states[key] in ("well", "bloodied")}
        if standing.isdisjoint(party.foes) or standing.isdisjoint(party.characters):
            return
        if party.fight.turn in standing:
            dying = [key for key in states if states[key] == "dying"]
            party = act(party, dice, party.creatures[party.fight.turn], dying)
        party = rules.end_turn(party, dice).party


def act(
    party: rules.Party, dice: rules.RandomDice, actor: rules.Creature, dying: list[str]
) -> rules.Party:
    """Return the party after a rescue if one is allowed, or else after an attack."""
    if actor.foe:
        return rules.attack(party, dice, actor.key, "party").party
    for patient in dying:
        with suppress(rules.Refused):
            return rules.use(party, dice, "drink", patient, by=actor.key).party
        with suppress(rules.Refused):
            return rules.slap(party, dice, patient, by=[actor.key]).party
    return rules.attack(party, dice, actor.key, "foes", focus=True).party


def print_fights_a_second(scratch: Path) -> None:
    """Print how many times quicker the forecast is, with nothing remembered as it starts."""
    heroes, foes = dict.fromkeys("abcd", HERO), dict.fromkeys("wxyz", FOE)
    party = rules.read_party({"characters": heroes, "foes": foes})
    dice = rules.RandomDice(seed=1)
    print()
    for fights in QUICK_FIGHTS:
        ratios = []
        for run in range(RUNS):
            start = time.perf_counter()
            for _ in range(SLOW_FIGHTS):
                slow_fight(party, dice)
            middle = time.perf_counter()
            forecast_fight(party, fights, str(run), lambda numbers, label: numbers)
            slow, quick = middle - start, time.perf_counter() - middle
            ratios.append((fights / quick) / (SLOW_FIGHTS / slow))
        ratio = f"{median(ratios):.0f} times the fights a second of the public rules"
        print(f"A forecast of {fights:,} fights plays {ratio} (at least 50).")
    peak = large_forecast(scratch).peak_mebibytes()
    print(
        f"Peak memory of `hp odds`, six hurt heroes against twelve: {peak:.0f} MiB (at most 200)."
    )


def large_forecast(scratch: Path) -> Job:
    """Return `hp odds` for six hurt heroes against ten goblins and two ogres."""
    folder = new_party(scratch, 0)
    sheets = [HURT_HERO.format(number=n, hp=8 + 2 * n, max_hp=22 + 2 * n) for n in range(6)]
    sheets += [GOBLIN.format(number=number) for number in range(1, 11)]
    sheets += [OGRE.format(number=number) for number in (1, 2)]
    (folder / "party.toml").write_text("".join(sheets), encoding="utf-8")
    return Job(folder, [*HP, "odds"])


def default_answer(scratch: Path) -> Iterator[Comparison]:
    """Compare the forecast of a large fight to one hit."""
    yield Comparison(
        work="`hp odds`, six hurt heroes against twelve foes",
        against="`hp damage c1 1`",
        limit=15,
        job=large_forecast(scratch),
        yardstick=Job(new_party(scratch, 6), HP + HIT),
        most_pairs=5,
    )
