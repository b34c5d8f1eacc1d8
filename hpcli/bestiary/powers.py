"""What a monster's powers give its sheet: counters, regeneration, and a line of attacks."""

import re
from collections.abc import Callable, Iterable

from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES
from hpcli.rules.words import slug

from .statblock import Power, StatBlock

_LONGEST_LINE = 160  # two lines of a terminal
_LEGENDARY_ACTIONS = 3  # in 5e, wherever a stat block gives no other number
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_TYPE = "|".join((*DAMAGE_TYPES, "force"))
_DAMAGE = rf"(?:\d+ )?\(?(\d+d\d+(?: ?[-+\u2212] ?\d+)?|\d+)\)? ({_TYPE})\b"
# A limit in a power's name, the uses that it gives, and when they come back.
_LIMITS: dict[str, Callable[[re.Match[str]], tuple[int, str]]] = {
    r"recharge (\d)(?: ?[-\u2013] ?(\d))?": lambda m: (1, "-".join(filter(None, m.groups()))),
    r"recharges? after a short": lambda m: (1, "recoup"),
    r"recharges? after a long": lambda m: (1, "rest"),
    r"(\d{1,3})/(day|turn)": lambda m: (int(m[1]), m[2]),
    r"(\d{1,3}) uses": lambda m: (int(m[1]), "rest"),
}


def counter(power: Power) -> tuple[str, dict[str, object]] | None:
    name, _, limit = power.name.lower().partition("(")
    for pattern, meaning in _LIMITS.items():
        if slug(name) and (found := re.search(pattern, limit)):
            most, refill = meaning(found)
            return slug(name.removeprefix("variant:")), {"max": most, "refill": refill}
    return None


def counters(block: StatBlock) -> dict[str, dict[str, object]]:
    found = dict(filter(None, map(counter, block.powers)))
    if legendary := [power.text for power in block.powers if power.use == "legendary action"]:
        said = re.search(
            r"take (\d) legendary actions", " ".join([*legendary, *block.facts.values()])
        )
        found["legendary"] = {"max": int(said[1]) if said else _LEGENDARY_ACTIONS, "refill": "turn"}
    return found


def is_regeneration(power: Power) -> bool:
    return power.name.lower().startswith("regen")


def regeneration(powers: Iterable[Power]) -> dict[str, object] | None:
    """The condition, where the amount is plain and waits on no circumstance."""
    text = " ".join(
        f"{power.name}. {power.text}" for power in powers if is_regeneration(power)
    ).lower()
    sentences = re.split(r"(?<=[.;])\s", text[:5_000])
    plain_amount = (
        r"^regen(?:eration)? (\d+)\.|(?:regains?|regenerates?|heals?) (?:at a rate of )?(\d+|one) "
        r"(?:hit points?|hp)(?: of (?:normal )?damage)? "
        r"(?:at the start of (?:its|each)(?: of its)? turn|(?:per|each|every) round)"
    )
    found = next(filter(None, (re.search(plain_amount, sentence) for sentence in sentences)), None)
    circumstance = (
        r"\b(when|while|only|unless|third)\b|(?<!even )\bif\b(?! it has at least (1|one) hit)"
    )
    if not found or re.search(circumstance, re.sub(r"\(.*\)", "", found.string)):
        return None
    amount = found[1] or found[2]
    stopping = " ".join(
        s for s in sentences if re.search(r"n.t function|not function|not be regenerated|except", s)
    )
    unless = list(
        dict.fromkeys(re.findall(rf"\b({_TYPE}|holy water|magic|silver|spell)", stopping))
    )
    return {"name": "regenerating", "heals": _NUMBERS.get(amount) or int(amount)} | (
        {"unless": unless} if unless else {}
    )


def attack_line(block: StatBlock) -> str:
    """Short enough to read in play. Where there is more, the notes have it."""
    actions = [
        power
        for power in block.powers
        if (power.use == "action" and power.name) or "Spellcasting" in power.name
    ]
    items = (
        block.attacks.split("; ") if block.attacks else list(dict.fromkeys(map(_attack, actions)))
    )
    line = "; ".join(items).replace("\n", " ")
    if len(line) <= _LONGEST_LINE:
        return line
    # What deals damage goes first.
    line = "; ".join(
        sorted(items, key=lambda item: not re.search(r"\dd\d|^\d attacks", item))
    ).replace("\n", " ")
    whole_items = (
        line[: _LONGEST_LINE + 1].rpartition(";")[0] or line[:_LONGEST_LINE].rpartition(" ")[0]
    )
    return f"{whole_items}; see its notes"


def _attack(power: Power) -> str:
    """Such as `Bite +7, 1d6+4 piercing`."""
    name, text = power.name.partition(" (")[0], power.text[:2_000]
    if name.lower() == "multiattack":
        counts = set(re.findall(r"makes (\w+) (?:\w+ )?attacks", text))
        number = _NUMBERS.get(counts.pop()) if len(counts) == 1 and " or " not in text else None
        return f"{number} attacks" if number else name
    to_hit = re.search(r"([-+]\d+) to hit|([-+]\d+ vs \w+)", text)
    save = re.search(r"DC \d+(?: [A-Z]\w\w)?", text)
    # Only damage that follows straight on from the first: the rest has an `if` or an `or`.
    damage = re.search(rf"{_DAMAGE}(?: damage)?(?:,? (?:plus|and) {_DAMAGE})?", text)
    parts = [
        f"{amount.replace(' ', '')} {type}"
        for amount, type in re.findall(_DAMAGE, damage[0] if damage else "")
    ]
    details = sorted(
        (found.start(), shown)
        for found, shown in ((save, save[0] if save else ""), (damage, " + ".join(parts)))
        if found
    )
    head = f"{name} {to_hit[1] or to_hit[2]}" if to_hit else name
    return ", ".join([head, *(shown for _, shown in details)])
