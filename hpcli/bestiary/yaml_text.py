"""YAML as Obsidian's plugin reads it. Scalars stay text, so `012` is 12 and `No` is a name."""

import re

import yaml

from hpcli.model.errors import BadInput

from .fields import LINK, MAX_DEPTH, Field, link_text, prose

MAX_CHARACTERS = 200_000  # also once its aliases are spelled out

# It stands before the words of each link, which could else be taken for YAML's own signs.
_LINK_MARK = "\u2060"
_NULLS = ("", "~", "null", "Null", "NULL")
_MERGE_KEY = "<<"
_TOO_DEEP = "its YAML is nested too deep"


def read_fields(text: str) -> list[Field]:
    """Return the top-level fields. Raise `BadInput` if the YAML is too large or too deep.

    If it is not valid, each top-level key is read alone, and one that fails keeps its text.
    """
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"its YAML is longer than the limit of {MAX_CHARACTERS:,} characters")
    if re.search(rf"(?:[\[{{] *){{{MAX_DEPTH}}}", text):  # the parser is slow to find this out
        raise BadInput(_TOO_DEEP)
    text = LINK.sub(lambda link: _LINK_MARK + link_text(link), text)
    try:
        return _parse(text)
    except yaml.YAMLError:
        pass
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
    return [Field(key, value) for key, value in _Builder().pairs(node, depth=0)]


class _Builder:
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
        if self._characters > 2 * MAX_CHARACTERS:
            limit = f"the limit of {MAX_CHARACTERS:,} characters"
            raise BadInput(f"its YAML's aliases multiply it past {limit}")
        if isinstance(node, yaml.MappingNode):
            return dict(self.pairs(node, depth))
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, depth + 1) for item in node.value]
        assert isinstance(node, yaml.ScalarNode)
        if node.style is None and node.value in _NULLS:
            return None
        return node.value.replace(_LINK_MARK, "")
