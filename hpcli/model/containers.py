"""Two containers that the standard library lacks."""

from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


class FrozenMap(dict[str, T]):
    """A dict that refuses every change. As a dict it is quick to read, and `json` can write it."""

    __slots__ = ()

    def _refuse(self, *args: object, **options: object) -> NoReturn:
        raise TypeError(
            "A party cannot be changed in place. Play a rule on it, which returns a new one."
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        # Copy and pickle would otherwise fill it item by item, which it refuses.
        return FrozenMap, (dict(self),)


@dataclass_transform(eq_default=False)
class Struct:
    """Some named values that are only passed along, and never compared, copied or unpacked.

    Its class takes a tenth of the time of a named tuple's to make, which every command pays.
    """

    def __init__(self, *values: object, **named: object) -> None:
        vars(self).update(zip(type(self).__annotations__, values, strict=False), **named)
