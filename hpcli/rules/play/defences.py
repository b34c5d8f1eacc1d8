"""What is left of a blow after a creature's defences."""

from collections.abc import Iterable, Iterator

from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Creature
from hpcli.rules.model.settings import Rules
from hpcli.rules.words import fold, lower

FAMILIES = {
    "physical": ("blunt", "sharp"),
    "elemental": ("cold", "corrosive", "fire", "lightning", "toxic"),
    "energy": ("necrotic", "psychic", "radiant", "sonic"),
}
DAMAGE_TYPES = tuple(name for family, members in FAMILIES.items() for name in (family, *members))


def damage_type(typed: str | None) -> str | None:
    if typed and "," in typed:
        raise BadInput(f"{typed!r} is several types.", "Deal each with a command of its own.")
    return lower(typed or "") or None


def half(points: int) -> int:
    return (points + 1) // 2


def defend(
    rules: Rules, target: Creature, points: int, type: str | None, *, halved: bool
) -> Iterator[tuple[str, int]]:
    """Each step that bears on the blow, with the points that it leaves."""

    def covers(defences: Iterable[str]) -> bool:
        return type is not None and any(
            fold(type) in (fold(defence), *FAMILIES.get(defence, ())) for defence in defences
        )

    classic, vulnerable = rules.damage.classic, covers(target.vulnerable)
    resists = covers(target.resist) and not vulnerable
    if halved:
        yield "halved", (points := half(points))
    if covers(target.immune) and not vulnerable:
        yield "immune", 0
        return
    if resists and not classic:
        if halved:
            yield "resist turns halved damage into none", 0
            return
        yield "resist only changes the attack roll", points
    if points < target.threshold and not vulnerable:
        yield f"under threshold {target.threshold}", 0
        return
    if covers(target.affinity):
        yield "affinity", (points := half(points))
    if resists and classic:
        yield "resist", (points := half(points))
    if vulnerable:
        yield "vulnerable", (points := points * 2 if classic else points)
    elif target.reduction:
        yield f"reduction {target.reduction}", (points := max(points - target.reduction, 0))
    if absorbed := max((most for kind, most in target.absorb.items() if covers([kind])), default=0):
        yield f"absorb {absorbed}", max(points - absorbed, 0)
