"""A monster's traits and actions, and the counters and the line of attacks that they give."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from hpcli.model.words import capital, count, slug

from .fields import TYPES, USES, PowerUse, as_list, prose
from .stat_block import ALWAYS_HITS, REGENERATION, StatBlock, attack_bonus

NUMBERS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "a dozen": 12, "thirteen": 13,
    "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18,
    "nineteen": 19, "twenty": 20,
}  # fmt: skip
# A power in running text starts with its name: `Spit (Recharge 5-6). It stings.`
_NAMED_POWER = re.compile(
    r"[*_]*([A-Z][\w'\u2019/-]*(?: [\w'\u2019/-]+){0,4}(?: \([^()]{1,60}\))?)[*_]*\.[*_]* (.+)"
)

_LEGENDARY_ACTIONS = 3  # in 5e, wherever a stat block gives no other number
_KEYS_OF_TEXT = ("desc", "description", "content", "text", "entries")
_LONGEST_ACTION = 2_000  # no more of a text than this is searched for an attack
_LONGEST_LINE = 160  # two lines of a terminal
_DICE = r"\d+d\d+(?: ?[-+\u2212] ?\d+)?"
_DAMAGE = rf"(?:\d+ )?\(?({_DICE}|\d+)\)? ({'|'.join(TYPES)})\b"
_RECHARGE = re.compile(r"recharges? (?:on )?([1-6])(?: ?[-\u2010-\u2015] ?([1-6]))?\b")
_LEGENDARY_USES = re.compile(r"(?:take|Legendary Action Uses:?) (\d)(?: legendary actions|\b[ .])")


class Power(NamedTuple):
    """A trait or an action."""

    use: PowerUse
    name: str
    text: str

    @property
    def is_regeneration(self) -> bool:
        return self.name.lower().startswith(("regen", "fast healing"))

    @property
    def heading(self) -> str:
        """`Bite (action)`, only the name of a trait, or only the use if there is no name."""
        if not self.name:
            return capital(self.use)
        return self.name if self.use == "trait" else f"{self.name} ({self.use})"

    @property
    def key(self) -> str:
        """The name of its counter."""
        return slug(self.name.lower().partition("(")[0].removeprefix("variant:"))

    @property
    def counter(self) -> dict[str, object] | None:
        """The fields of its counter, if its name gives it a limit."""
        limit = self.name.lower().partition("(")[2]
        if not self.key:
            return None
        if recharge := _RECHARGE.search(limit):
            faces = sorted(filter(None, recharge.groups()))
            return {"max": 1, "refill": "-".join(faces)}
        if re.search(r"recharges? (after|on) a short", limit):
            return {"max": 1, "refill": "recoup"}
        if re.search(r"recharges? (after|on) a long", limit):
            return {"max": 1, "refill": "rest"}
        if often := re.search(r"(\d{1,3})/(day|turn)", limit):
            return {"max": int(often[1]), "refill": often[2]}
        if uses := re.search(r"(\d{1,3}) uses", limit):
            return {"max": int(uses[1]), "refill": "rest"}
        return None


def read_powers(block: StatBlock) -> list[Power]:
    """Return all the traits and actions of a stat block, and any regeneration as a trait."""
    powers: list[Power] = []
    for use in USES:
        for field in block.all(use):
            block.use_up(field)
            for item in as_list(field.value):
                powers.extend(Power(use, name, text) for name, text in _names_and_texts(item))

    for field in block.all("hp", "special"):
        for found in REGENERATION.finditer(prose(field.value)):
            powers.append(Power("trait", found[0].strip(), ""))
    if written := block.take_text("regeneration"):
        text = f"Regains {written} HP each round." if written.isdecimal() else written
        powers.append(Power("trait", "Regeneration", text))
    return list(dict.fromkeys(powers))


def _names_and_texts(item: object) -> list[tuple[str, str]]:
    """Return the powers in a pair of a name and a text, in a table, or in each line of a text."""
    if isinstance(item, list) and item:
        return [(prose(item[0]), prose(item[1:]))]
    if not isinstance(item, dict):
        lines = [line.strip() for line in prose(item).splitlines()]
        return [split_power(line) or ("", line) for line in lines if line]

    parts = {prose(key).lower(): value for key, value in item.items()}
    texts = [parts[key] for key in _KEYS_OF_TEXT if key in parts]
    if "name" not in parts and not texts:  # each key is a name
        return [(prose(name), prose(text)) for name, text in item.items()]
    name = prose(parts.pop("name", ""))
    if usage := prose(parts.pop("usage", "")):
        name += f" ({usage})"
    return [(name, prose(texts[0] if texts else parts))]


def split_power(line: str) -> tuple[str, str] | None:
    """Return the name and the text of a power in running text, if the line starts with a name."""
    named = _NAMED_POWER.fullmatch(line)
    return (named[1], named[2]) if named else None


def counters(powers: Sequence[Power], facts: str) -> dict[str, dict[str, object]]:
    """Return all the counters. The `facts` may say how many legendary actions there are."""
    found = {power.key: counter for power in powers if (counter := power.counter)}
    legendary = [f"{name} {text}" for use, name, text in powers if use == "legendary action"]
    if legendary:
        said = _LEGENDARY_USES.search(" ".join([*legendary, facts]))
        found["legendary"] = {"max": int(said[1]) if said else _LEGENDARY_ACTIONS, "refill": "turn"}
    return found


def printed_attacks(block: StatBlock) -> str:
    """Return the attacks that a stat block has in fields of their own, as old-school ones do."""
    texts = []
    for field in block.all("attacks"):
        block.use_up(field)
        text = spell_out(field.value)
        texts.append(count(int(text), "attack") if re.fullmatch(r"\d\d?", text) else text)
    damage = block.take_text("damage")
    if not texts and not damage:
        return ""
    bonus = attack_bonus(block).replace(ALWAYS_HITS, "")
    return ", ".join(filter(None, ["; ".join(texts), bonus, damage]))


def spell_out(value: object) -> str:
    """Return attacks as they are written, or in words if each is a list such as a simulator has."""
    try:
        lines = Counter(_listed_attack(*item) for item in as_list(value) if isinstance(item, list))
    except (ValueError, TypeError):
        return prose(value)
    attacks = [f"{times}x {line}" if times > 1 else line for line, times in lines.items()]
    return "; ".join(attacks) or prose(value)


def _listed_attack(name: Any, to_hit: Any, bonus: Any, *dice: Any) -> str:
    """Return `Bite +7, 2d6+4` for `["bite", 7, 4, 6, 6]`. It raises if those are not numbers."""
    damage = "+".join(f"{number}d{sides:d}" for sides, number in Counter(dice).items())
    if not dice:
        damage = f"{bonus:d}"
    elif bonus:
        damage += f"{bonus:+d}"
    return f"{capital(prose(name))} {to_hit:+d}, {damage}"


def attack_line(printed: str, powers: Sequence[Power], times: int) -> str:
    """Return the attacks on a line that can be read in play. `times` counts a Multiattack."""
    attacks = printed.split("; ") if printed else _actions_in_short(powers, times)
    line = "; ".join(attacks).replace("\n", " ")
    if len(line) <= _LONGEST_LINE:
        return line
    harmful_first = sorted(attacks, key=lambda attack: not re.search(r"\dd\d|^\d attacks", attack))
    line = "; ".join(harmful_first).replace("\n", " ")
    whole_attacks = line[: _LONGEST_LINE + 1].rpartition(";")[0]
    whole_words = line[:_LONGEST_LINE].rpartition(" ")[0]
    return f"{whole_attacks or whole_words}; see its notes"


def _actions_in_short(powers: Sequence[Power], times: int) -> list[str]:
    """Return a few words on each action. Text without a name counts only if no action has one."""
    actions = [power for power in powers if power.use == "action" or "Spellcasting" in power.name]
    named = [_action_in_short(power, times) for power in actions if power.name]
    return list(dict.fromkeys(named or [power.text for power in actions]))


def _action_in_short(power: Power, times: int) -> str:
    """Return an action in the form `Bite +7, 1d6+4 piercing`."""
    name = power.name.partition(" (")[0]
    text = power.text[:_LONGEST_ACTION].replace("*", "")
    if name.lower() == "multiattack":
        return f"{times} attacks" if times > 1 else name

    if to_hit := re.search(r"([-+]\d+) to hit|([-+]\d+ vs \w+)|Attack Roll: ([-+]\d+)", text):
        name += f" {to_hit[1] or to_hit[2] or to_hit[3]}"
    details = {}  # by their place in the text
    if save := re.search(r"DC \d+(?: [A-Z]\w\w)?", text):
        details[save.start()] = save[0]
    # Only damage that follows straight on from the first counts. The rest has an `if` or an `or`.
    if damage := re.search(rf"(?i){_DAMAGE}(?: damage)?(?:,? (?:plus|and) {_DAMAGE})?", text):
        parts = re.findall(_DAMAGE, damage[0].lower())
        texts = [f"{amount.replace(' ', '')} {type}" for amount, type in parts]
        details[damage.start()] = " + ".join(texts)
    elif dice := re.search(rf"damage\w* ({_DICE})", text):  # as in a table of an action's fields
        details[dice.start()] = dice[1]
    return ", ".join([name, *(details[place] for place in sorted(details))])
