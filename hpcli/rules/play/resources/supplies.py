"""What the party carries and uses up. A supply that is not listed is not counted."""

from hpcli.rules.errors import Hint, Refused
from hpcli.rules.model.party import Party
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import capital, lookup_noun


def stock(party: Party, name: str | None) -> tuple[str, int] | None:
    """A listed supply's key, and how many there are."""
    key = lookup_noun(name, party.supplies) if name else None
    return None if key is None else (key, party.supplies[key])


def require(scene: Scene, name: str | None, wanted: int) -> None:
    if (found := stock(scene.party, name)) and found[1] < wanted:
        key, left = found
        raise Refused(
            f"That takes {wanted} from the {key}, and there {'is' if left == 1 else 'are'} {left}.",
            Hint("restock", key),
        )


def take(scene: Scene, name: str | None, wanted: int, *, secret: bool = False) -> None:
    require(scene, name, wanted)
    if wanted and (found := stock(scene.party, name)):
        key, left = found[0], found[1] - wanted
        scene.set_supplies({**scene.party.supplies, key: left})
        scene.tell(
            "supply",
            None,
            f"{capital(key)}: {wanted} used, {left or 'none'} left.",
            amount=wanted,
            secret=secret,
        )
