"""Dice that are rolled in bulk, for playing thousands of fights."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, chain, repeat
from random import Random

from hpcli.model.dice import Amount, RandomDice, Roll
from hpcli.model.errors import BadInput
from hpcli.model.probability import distribution, ways_to_roll

_ROLLS_AT_ONCE = 500
_VALUES_OF_A_BYTE = 256


class Tray:
    """Fair dice, with an endless stream of totals for each amount.

    A stream depends only on the seed and its amount. So two ways of playing a fight get the same
    dice from equal trays, in whatever order they ask for different amounts.
    """

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self.stream = cache(self._new_stream)

    def roll(self, amount: Amount) -> Roll:
        return Roll(amount, next(self.stream(amount)))

    def _new_stream(self, amount: Amount) -> Iterator[int]:
        seed = f"{self._seed} {amount}"
        try:
            ways = ways_to_roll(amount)
        except BadInput:  # the dice explode, or are too many to count, so each is thrown
            return (roll.total for roll in map(RandomDice(seed).roll, repeat(amount)))
        random = Random(seed)
        sizes = repeat(_ROLLS_AT_ONCE)
        if sum(ways.values()) > _VALUES_OF_A_BYTE:
            totals = list(ways)
            weights = list(accumulate(map(float, distribution(amount).values())))
            return chain.from_iterable(
                random.choices(totals, cum_weights=weights, k=k) for k in sizes
            )

        # A random byte picks one of the ways, far more quickly. One past the last way is dropped.
        totals = [total for total in ways for _ in range(ways[total])]
        totals *= _VALUES_OF_A_BYTE // len(totals)
        spare = bytes(range(len(totals), _VALUES_OF_A_BYTE))
        picks = chain.from_iterable(random.randbytes(k).translate(None, spare) for k in sizes)
        return map(totals.__getitem__, picks)
