"""The short line of attacks that a monster's turn brings as a reminder."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from hpcli.model.words import capital, count

from .fields import as_list, prose
from .headings import TYPES
from .powers import NUMBERS, Power
from .statblock import StatBlock

_LONGEST_LINE = 160  # two lines of a terminal
_LONGEST_TEXT = 2_000  # no more of an action's text than this is searched
_DAMAGE = rf"(?:\d+ )?\(?(\d+d\d+(?: ?[-+\u2212] ?\d+)?|\d+)\)? ({'|'.join(TYPES)})\b"


def printed_attacks(block: StatBlock) -> str:
    """Return the attacks that a stat block has in fields of their own, as old-school ones do."""
    texts = []
    for field in block.all("attacks"):
        block.use_up(field)
        text = _spell_out(field.value)
        texts.append(count(int(text), "attack") if re.fullmatch(r"\d\d?", text) else text)
    damage = block.first("damage")
    if not texts and not damage:
        return ""
    parts = ["; ".join(texts)] if texts else []
    if bonus := re.search(r"\[([-+]\d+)\]", block.text("to hit")):
        parts.append(bonus[1])
    if damage:
        block.use_up(damage)
        parts.append(prose(damage.value))
    return ", ".join(parts)


def _spell_out(value: object) -> str:
    """Return attacks as they are written, or in words if each is a list such as a simulator has."""
    try:
        lines = [_listed_attack(*attack) for attack in as_list(value) if isinstance(attack, list)]
    except (ValueError, TypeError):
        lines = []
    if not lines:
        return prose(value)
    attacks = []
    for line, times in Counter(lines).items():
        attacks.append(f"{times}x {line}" if times > 1 else line)
    return "; ".join(attacks)


def _listed_attack(name: Any, to_hit: Any, bonus: Any, *dice: Any) -> str:
    """Return `Bite +7, 2d6+4` for `["bite", 7, 4, 6, 6]`. It raises if those are not numbers."""
    groups = [f"{number}d{sides:d}" for sides, number in Counter(dice).items()]
    damage = "+".join(groups)
    if not dice:
        damage = f"{bonus:d}"
    elif bonus:
        damage += f"{bonus:+d}"
    return f"{capital(prose(name))} {to_hit:+d}, {damage}"


def attack_line(printed: str, powers: Sequence[Power]) -> str:
    """Return the printed attacks or else the actions, short enough to read in play."""
    items = printed.split("; ") if printed else _actions_in_short(powers)
    line = "; ".join(items).replace("\n", " ")
    if len(line) <= _LONGEST_LINE:
        return line

    harmful_first = sorted(items, key=lambda item: not re.search(r"\dd\d|^\d attacks", item))
    line = "; ".join(harmful_first).replace("\n", " ")
    shortened = line[: _LONGEST_LINE + 1].rpartition(";")[0]
    if not shortened:
        shortened = line[:_LONGEST_LINE].rpartition(" ")[0]
    return f"{shortened}; see its notes"


def _actions_in_short(powers: Sequence[Power]) -> list[str]:
    """Return a few words on each action. Text without a name counts only if no action has one."""
    named = []
    unnamed = []
    for power in powers:
        if (power.use == "action" and power.name) or "Spellcasting" in power.name:
            named.append(_action_in_short(power))
        elif power.use == "action":
            unnamed.append(power.text)
    return list(dict.fromkeys(named or unnamed))


def _action_in_short(power: Power) -> str:
    """Return an action in the form `Bite +7, 1d6+4 piercing`."""
    name = power.name.partition(" (")[0]
    text = power.text[:_LONGEST_TEXT].replace("*", "")
    if name.lower() == "multiattack":
        return _number_of_attacks(text) or name

    to_hit = re.search(r"([-+]\d+) to hit|([-+]\d+ vs \w+)|Attack Roll: ([-+]\d+)", text)
    if to_hit:
        name += f" {to_hit[1] or to_hit[2] or to_hit[3]}"
    details = {}  # by their place in the text
    if save := re.search(r"DC \d+(?: [A-Z]\w\w)?", text):
        details[save.start()] = save[0]
    # Only damage that follows straight on from the first counts. The rest has an `if` or an `or`.
    damage = re.search(rf"(?i){_DAMAGE}(?: damage)?(?:,? (?:plus|and) {_DAMAGE})?", text)
    if damage:
        parts = []
        for amount, type in re.findall(_DAMAGE, damage[0].lower()):
            parts.append(f"{amount.replace(' ', '')} {type}")
        details[damage.start()] = " + ".join(parts)
    return ", ".join([name, *(details[place] for place in sorted(details))])


def _number_of_attacks(text: str) -> str | None:
    """Return `3 attacks` for the text of a Multiattack, if it gives one number and no choice."""
    counts = set(re.findall(r"makes (\w+) (?:\w+ )?attacks", text))
    if len(counts) != 1 or " or " in text:
        return None
    number = NUMBERS.get(counts.pop())
    return f"{number} attacks" if number else None
