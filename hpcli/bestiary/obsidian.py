"""Notes for Obsidian's Fantasy Statblocks: YAML in a `statblock` fence, or in the front matter."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import yaml

from hpcli.rules.errors import BadInput

from .statblock import (
    Found,
    StatBlock,
    Use,
    attempt,
    hit_dice,
    hit_points,
    modifier,
    powers,
    prose,
    whole,
)

MAX_YAML = 200_000  # characters, also once its aliases are spelled out

_POWERS: dict[str, Use] = {
    "traits": "trait",
    "spells": "trait",
    "actions": "action",
    "bonus_actions": "bonus action",
    "reactions": "reaction",
    "legendary_actions": "legendary action",
    "mythic_actions": "legendary action",
    "lair_actions": "lair action",
}
_DEFENCES = {
    "damage_immunities": "immune",
    "condition_immunities": "immune to conditions",
    "damage_resistances": "affinity",
    "damage_vulnerabilities": "vulnerable",
}
# What is read into a field, or only says how the note looks.
_NO_FACTS = (
    *("name", "hp", "ac", "modifier", "attack", "damage", *_POWERS, *_DEFENCES),
    *(
        "layout",
        "statblock",
        "image",
        "columns",
        "dice",
        "render",
        "aliases",
        "obsidianuimode",
        "cssclass",
    ),
)


def read(text: str, label: str) -> Iterator[Found]:
    text = text.replace("\r\n", "\n")
    fences = [
        part.partition("\n```")[0] for part in re.split(r"(?m)^```statblock[ \t]*\n", text)[1:]
    ]
    front = text[4:].partition("\n---")[0] if text.startswith("---\n") else ""
    if not fences and not re.search(r"(?im)^(statblock|hp|hit_dice):", front):
        raise BadInput(
            f"{label} holds no stat block.", "Give it a statblock fence, or hp in its front matter."
        )
    return (attempt(label, _monster, block, front if fences else "") for block in fences or [front])


def _monster(block: str, front: str) -> StatBlock:
    data = _load(block)
    if "hp" not in data and "hit_dice" not in data:  # the fence may only point at the front matter
        data = _load(front) | data
    hp, dice = hit_points(data.get("hp"))
    stats = data.get("stats")
    scores = stats if isinstance(stats, list) and len(stats) == 6 else [None] * 6
    bonus = data.get("initiative", data.get("modifier"))
    to_hit = re.search(r"\[([-+]\d+)\]", prose(data.get("thaco")))
    attacks = [
        prose(data.get("attack")),
        to_hit[1] if to_hit else "",
        prose(data.get("damage")).strip("-"),
    ]
    return StatBlock(
        name=prose(data.get("name") or data.get("monster")),
        origin=f"Fantasy Statblocks, {prose(data.get('source'))}",
        hp=hp,
        hit_dice=dice or hit_dice(data.get("hit_dice")),
        armor=prose(data.get("ac")),
        initiative=modifier(scores[1]) if bonus is None else whole(bonus, "initiative"),
        defences={field: prose(data.get(key)) for key, field in _DEFENCES.items()},
        attacks=", ".join(filter(None, attacks)) if attacks[0] else "",
        powers=[
            power
            for key, use in _POWERS.items()
            for power in powers(use, data.get(key), "name", "desc")
        ],
        facts={key: prose(value) for key, value in data.items() if key not in _NO_FACTS},
    )


def _load(text: str) -> dict[str, Any]:
    """Return what `yaml.safe_load` would, checking the size before the values are constructed."""
    if len(text) > MAX_YAML:
        raise BadInput(f"its YAML is longer than the limit of {MAX_YAML:,} characters")
    try:
        loader = yaml.SafeLoader(text)
        node = loader.get_single_node()
        if not isinstance(node, yaml.MappingNode):
            return {}
        if _size(node, {}) > MAX_YAML:
            raise BadInput(
                f"its YAML's aliases multiply it past the limit of {MAX_YAML:,} characters"
            )
        _require_one_value_each(node)
        return {
            prose(key).lower(): value
            for key, value in loader.construct_mapping(node, deep=True).items()
        }
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"line {line} of its stat block is not YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise BadInput(
            "its YAML holds a value that cannot be read, or is nested too deep"
        ) from None


def _size(node: yaml.Node, known: dict[int, int]) -> int:
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 1
    if id(node) not in known:
        known[id(node)] = MAX_YAML + 1  # if it holds itself
        parts = (
            chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
        )
        known[id(node)] = 1 + sum(_size(part, known) for part in parts)
    return known[id(node)]


def _require_one_value_each(node: yaml.MappingNode) -> None:
    seen: dict[str, str] = {}
    for key, value in node.value:
        if (
            isinstance(value, yaml.ScalarNode)
            and seen.setdefault(str(key.value), value.value) != value.value
        ):
            first = seen[key.value][:20]
            second = value.value[:20]
            raise BadInput(f"its {key.value} is given twice, as {first!r} and {second!r}")
