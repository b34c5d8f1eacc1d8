"""Notes for Obsidian's Fantasy Statblocks: YAML in `statblock` fences, or in the front matter.

It is read as that plugin reads it. Scalars stay text, so `012` is 12 and `No` is a name.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from hpcli.model.errors import BadInput
from hpcli.model.words import fold

from . import books
from .fields import (
    LINK,
    MAX_DEPTH,
    Field,
    Found,
    Headings,
    Monster,
    Skipped,
    as_list,
    link_text,
    prose,
)

# The keys that only say how a note looks.
_LAYOUT = (
    "layout", "statblock", "image", "columns", "columnwidth", "columnheight", "forcecolumns",
    "dice", "render", "aliases", "obsidianuimode", "cssclass", "cssclasses", "bestiary", "note",
)  # fmt: skip
# The keys that name another monster to start from, with the one that counts most first.
_PARENTS = ("monster", "creature", "extends")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)?(?:---|\.\.\.)[ \t]*(?:\n|\Z)|", re.DOTALL)
_MOST_LINES = 1_000
_BLOCKS = MarkdownIt("commonmark").disable("inline")

_MAX_CHARACTERS = 200_000  # of YAML, also once its aliases are spelled out
_LIMIT = f"the limit of {_MAX_CHARACTERS:,} characters"
# It stands before the words of each link, which could else be taken for YAML's own signs.
_LINK_MARK = "\u2060"
_NULLS = ("", "~", "null", "Null", "NULL")
_MERGE_KEY = "<<"
_TOO_DEEP = "its YAML is nested too deep"


def read(text: str, label: str, headings: Headings) -> list[Found]:
    """Return the monsters of a note's fences and front matter, or else those printed in it."""
    front_matter = _FRONT_MATTER.match(text)
    assert front_matter  # it may be empty
    # Blank lines take its place, so that the others keep their numbers.
    body = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    try:
        front = _fields_of(front_matter[1] or "")
    except BadInput as error:
        return [Skipped(label, str(error))]
    is_front_a_monster = _has_hp(front, headings) or bool(_values(front, "extends"))

    found: list[Found] = []
    is_front_left_over = is_front_a_monster
    fences = _fences(body)
    for line, source in fences.items():
        place = label if len(fences) == 1 else f"{label}, line {line}"
        try:
            fields = _fields_of(source)
        except BadInput as error:
            found.append(Skipped(place, str(error)))
            continue
        # A fence shows the note's own monster by its name, or by none.
        named = _values(fields, "name", *_PARENTS)
        if is_front_a_monster and (not named or fold(named[0]) == fold(_name_of(front, label))):
            is_front_left_over = False
            if not _has_hp(fields, headings):
                changes = [field for field in fields if field.key not in ("monster", "creature")]
                changed = {field.key for field in changes}
                fields = [field for field in front if field.key not in changed] + changes
        found.append(_monster(fields, place, label))
    if is_front_left_over and (fences or _is_full_stat_block(front, headings)):
        found.insert(0, _monster(front, label, label))
    return found or books.read(body, label, headings, title=_name_of(front, label))


def _fences(body: str) -> dict[int, str]:
    """Return the content of each `statblock` fence by its line's number, in callouts too."""
    if "statblock" not in body:
        return {}
    fences = {}
    lines = body.split("\n")
    for token in _BLOCKS.parse(body):
        if token.type == "fence" and token.map and token.info.strip() == "statblock":
            start, end = token.map
            fences[start + 1] = token.content or _rest_of_fence(lines, end, token)
    return fences


def _rest_of_fence(lines: list[str], start: int, fence: Token) -> str:
    """Return the lines of a fence that only opens with `>`. Obsidian keeps those in the callout."""
    is_closed = fence.markup in lines[start - 1] and fence.info not in lines[start - 1]
    if is_closed:
        return ""
    rest = takewhile(lambda line: fence.markup not in line, lines[start : start + _MOST_LINES])
    return "\n".join(rest)


def _fields_of(source: str) -> list[Field]:
    """Return the fields of some YAML, with the meanings that the plugin itself gives to some."""
    fields = []
    for field in _read_yaml(source):
        if field.key in _LAYOUT:
            field = field._replace(meaning="layout")
        elif field.key == "modifier" and field.meaning is None:
            field = field._replace(meaning="initiative")
        fields.append(field)
    return fields


def _values(fields: Sequence[Field], *keys: str) -> list[str]:
    """Return the texts under each key in turn. A key may have one text, or a list."""
    values = [field.value for key in keys for field in fields if field.key == key]
    return [prose(item) for value in values for item in as_list(value)]


def _has_hp(fields: Sequence[Field], headings: Headings) -> bool:
    return bool(headings.meanings_in(fields) & {"hp", "dice"})


def _is_full_stat_block(front: Sequence[Field], headings: Headings) -> bool:
    """Return whether front matter is a stat block, and not an index to one in the note's text."""
    is_marked = any(field.key == "statblock" for field in front)
    return is_marked or "armor" in headings.meanings_in(front) or bool(_values(front, "name"))


def _name_of(fields: Sequence[Field], label: str) -> str:
    """Return the name in the fields, or else that of the note's file."""
    names = _values(fields, "name", "title")
    return names[0] if names else re.split(r"[/\\]", label)[-1].rpartition(".")[0]


def _monster(fields: Sequence[Field], place: str, label: str) -> Monster:
    """Return a monster whose `extends` has the names that stood in its fields."""
    parents = _values(fields, *_PARENTS)
    own = [field for field in fields if field.key not in _PARENTS]
    if not parents and not _values(own, "name"):
        own.insert(0, Field("the note's name", _name_of(own, label), "name"))
    return Monster(place, "Fantasy Statblocks", own, extends=parents)


def _read_yaml(text: str) -> list[Field]:
    """Return the top-level fields. Raise `BadInput` if the YAML is too large or too deep.

    If it is not valid, each top-level key is read alone, and one that fails keeps its text.
    """
    if len(text) > _MAX_CHARACTERS:
        raise BadInput(f"its YAML is longer than {_LIMIT}")
    if re.search(rf"(?:[\[{{] *){{{MAX_DEPTH}}}", text):  # the parser is slow to find this out
        raise BadInput(_TOO_DEEP)
    text = LINK.sub(lambda link: _LINK_MARK + link_text(link), text)
    with suppress(yaml.YAMLError):
        return _parse(text)
    fields = []
    for entry in re.split(r"\n(?=\w[^:\n]{0,80}:)", text):
        try:
            fields.extend(_parse(entry))
        except yaml.YAMLError:
            key, _, value = entry.replace(_LINK_MARK, "").partition(":")
            fields.append(Field(prose(key), value, "invalid"))
    return fields


def _parse(text: str) -> list[Field]:
    """Return the fields of valid YAML. A key that is given twice gives two fields."""
    try:
        node = yaml.compose(text, yaml.BaseLoader)
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except (ValueError, OverflowError) as error:  # an escape for a character that does not exist
        raise yaml.YAMLError from error
    if not isinstance(node, yaml.MappingNode):
        return []
    return [Field(key, value) for key, value in _YamlBuilder().pairs(node, depth=0)]


class _YamlBuilder:
    """Turns the nodes of one document into plain data, up to the limits of size and depth."""

    def __init__(self) -> None:
        self._characters = 0

    def pairs(self, node: yaml.MappingNode, depth: int) -> list[tuple[str, object]]:
        """Return the keys and values of a mapping, after those that it takes in with `<<`."""
        own = []
        merged: dict[str, object] = {}
        for key_node, value_node in node.value:
            key = prose(self._value(key_node, depth + 1))
            value = self._value(value_node, depth + 1)
            if key == _MERGE_KEY and isinstance(value, dict):
                merged |= value
            else:
                own.append((key, value))
        for key, _ in own:
            merged.pop(key, None)
        return [*merged.items(), *own]

    def _value(self, node: yaml.Node, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise BadInput(f"{_TOO_DEEP}, or holds itself")
        self._characters += len(node.value) + 1
        if self._characters > 2 * _MAX_CHARACTERS:
            raise BadInput(f"its YAML's aliases multiply it past {_LIMIT}")
        if isinstance(node, yaml.MappingNode):
            return dict(self.pairs(node, depth))
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, depth + 1) for item in node.value]
        assert isinstance(node, yaml.ScalarNode)
        if node.style is None and node.value in _NULLS:
            return None
        return node.value.replace(_LINK_MARK, "")
