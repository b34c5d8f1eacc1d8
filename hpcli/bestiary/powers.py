"""A monster's traits and actions, and the counters and the regeneration that they give."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

from hpcli.model.words import slug

from .fields import Use, as_list, prose
from .headings import TYPES
from .numbers import plainly
from .statblock import StatBlock

NUMBERS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "a dozen": 12, "thirteen": 13,
    "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18,
    "nineteen": 19, "twenty": 20,
}  # fmt: skip
# As Pathfinder prints it beside the HP, such as `regeneration 5 (acid or fire)`.
REGENERATION = re.compile(r"(?i)\b(regeneration|fast healing) \d+(?: \([^()]*\))?")

_LEGENDARY_ACTIONS = 3  # in 5e, wherever a stat block gives no other number
_KEYS_OF_TEXT = ("desc", "description", "content", "text", "entries")
_LONGEST_TEXT = 5_000  # no more of a text than this is searched for a rule
# A power in running text starts with its name: `Spit (Recharge 5-6). It stings.`
NAMED_POWER = re.compile(
    r"[*_]*([A-Z][\w'\u2019/-]*(?: [\w'\u2019/-]+){0,4}(?: \([^()]{1,60}\))?)[*_]*\.[*_]* (.+)"
)
_PLAIN_REGENERATION = re.compile(
    r"^(?:regen(?:eration)?|fast healing) (\d{1,6})(?: \([^()]*\))?\."
    r"|(?:regains?|regenerates?|heals?) (?:at a rate of )?(\d{1,6}|one) "
    r"(?:hit points?|hp)(?: of (?:normal )?damage)? "
    r"(?:at the start of (?:its|each)(?: of its)? turn|(?:per|each|every) round)"
)
_CIRCUMSTANCE = re.compile(
    r"\b(when|while|only|unless|third)\b|(?<!even )\bif\b(?! it has at least (1|one) hit)"
)
_PLACE_OR_TIME = re.compile(r"s?,? (in|within|under|on|near|during|at night|as long as|provided)\b")
_STOPPING = re.compile(
    r"n.t function|not function|not be regenerated|except|stops|^regeneration \d+ \("
)


class Power(NamedTuple):
    """A trait or an action."""

    use: Use
    name: str
    text: str


def read_powers(block: StatBlock) -> list[Power]:
    """Return all the traits and actions of a stat block, and any regeneration as a trait."""
    powers: list[Power] = []
    for use in get_args(Use):
        for field in block.all(use):
            block.use_up(field)
            powers.extend(_powers_in(use, field.value))
    powers.extend(_regeneration_in_fields(block))
    return list(dict.fromkeys(powers))


def _powers_in(use: Use, value: object) -> Iterator[Power]:
    """Yield the powers of a field, which may be tables, pairs of a name and a text, or text."""
    for item in as_list(value):
        if isinstance(item, list) and item:
            yield Power(use, prose(item[0]), prose(item[1:]))
        elif isinstance(item, dict):
            yield from _powers_in_table(use, item)
        else:
            yield from _powers_in_text(use, prose(item))


def _powers_in_table(use: Use, item: dict[Any, Any]) -> Iterator[Power]:
    """Yield the power in a table with `name` and `desc`, or those of one with a text by name."""
    parts = {prose(key).lower(): value for key, value in item.items()}
    text_keys = [key for key in _KEYS_OF_TEXT if key in parts]
    if "name" not in parts and not text_keys:
        for name, text in item.items():
            yield Power(use, prose(name), prose(text))
        return
    name = prose(parts.pop("name", ""))
    if usage := prose(parts.pop("usage", "")):
        name += f" ({usage})"
    yield Power(use, name, prose(parts[text_keys[0]] if text_keys else parts))


def _powers_in_text(use: Use, text: str) -> Iterator[Power]:
    """Yield a power for each line of a text, with a name if the line starts with one."""
    for line in text.splitlines():
        named = NAMED_POWER.fullmatch(line.strip())
        if named:
            yield Power(use, named[1], named[2])
        elif line.strip():
            yield Power(use, "", line.strip())


def _regeneration_in_fields(block: StatBlock) -> Iterator[Power]:
    """Yield as a trait the regeneration that has a column of its own, or stands beside the HP."""
    for field in (*block.all("regeneration"), *block.all("hp")):
        written = plainly(field.value)
        if found := REGENERATION.search(written):
            yield Power("trait", found[0], "")
            if found[0] == written:
                block.use_up(field)
        elif field.meaning == "regeneration" and "hp" not in field.name.lower():
            block.use_up(field)
            if not written.isdecimal():
                yield Power("trait", "Regeneration", prose(field.value))
            elif int(written):
                yield Power("trait", "Regeneration", f"Regains {written} HP each round.")


def counter(power: Power) -> tuple[str, dict[str, object]] | None:
    """Return the name and the fields of the counter for a power whose name gives it a limit."""
    name, _, limit = power.name.lower().partition("(")
    key = slug(name.removeprefix("variant:"))
    if not key:
        return None
    if recharge := re.search(
        r"recharges? (?:on )?([1-6])(?: ?[-\u2010-\u2015] ?([1-6]))?\b", limit
    ):
        faces = sorted(face for face in recharge.groups() if face)
        return key, {"max": 1, "refill": "-".join(faces)}
    if re.search(r"recharges? (after|on) a short", limit):
        return key, {"max": 1, "refill": "recoup"}
    if re.search(r"recharges? (after|on) a long", limit):
        return key, {"max": 1, "refill": "rest"}
    if often := re.search(r"(\d{1,3})/(day|turn)", limit):
        return key, {"max": int(often[1]), "refill": often[2]}
    if uses := re.search(r"(\d{1,3}) uses", limit):
        return key, {"max": int(uses[1]), "refill": "rest"}
    return None


def counters(powers: Sequence[Power], facts: str) -> dict[str, dict[str, object]]:
    """Return all the counters. The `facts` may say how many legendary actions there are."""
    found = {}
    for power in powers:
        if limited := counter(power):
            key, fields = limited
            found[key] = fields
    legendary = [
        f"{power.name} {power.text}" for power in powers if power.use == "legendary action"
    ]
    if legendary:
        text = " ".join([*legendary, facts])
        said = re.search(
            r"(?:take|Legendary Action Uses:?) (\d)(?: legendary actions|\b[ .])", text
        )
        found["legendary"] = {"max": int(said[1]) if said else _LEGENDARY_ACTIONS, "refill": "turn"}
    return found


def is_regeneration(power: Power) -> bool:
    return power.name.lower().startswith(("regen", "fast healing"))


def regeneration(powers: Sequence[Power]) -> dict[str, object] | None:
    """Return the condition for regeneration of a fixed amount that always applies, if any."""
    texts = [f"{power.name}. {power.text}" for power in powers if is_regeneration(power)]
    sentences = re.split(r"(?<=[.;])\s", " ".join(texts).lower()[:_LONGEST_TEXT])
    heals = _fixed_regeneration(sentences)
    if not heals:
        return None
    condition: dict[str, object] = {"name": "regenerating", "heals": heals}
    stopping = " ".join(sentence for sentence in sentences if _STOPPING.search(sentence))
    types = re.findall(rf"\b({'|'.join(TYPES)}|holy water|magic|silver|spell)", stopping)
    if types:
        condition["unless"] = list(dict.fromkeys(types))
    return condition


def _fixed_regeneration(sentences: list[str]) -> int | None:
    """Return the amount in the first sentence that has one, unless it only sometimes applies."""
    for sentence in sentences:
        found = _PLAIN_REGENERATION.search(sentence)
        if found is None:
            continue
        is_limited_healing = sentence.startswith("fast healing") and "(" in sentence
        if is_limited_healing or _PLACE_OR_TIME.match(sentence, found.end()):
            return None
        if _CIRCUMSTANCE.search(re.sub(r"\(.*\)", "", sentence)):
            return None
        amount = found[1] or found[2]
        return NUMBERS.get(amount) or int(amount)
    return None
