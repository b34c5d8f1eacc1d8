"""A condition, and what healing restored, in words."""

from hpcli.rules.model.conditions import with_house_terms
from hpcli.rules.model.party import Condition, Party
from hpcli.rules.words import capital, count, duration, listing

_CURES = {
    "breath": "a breath",
    "rest": "a Rest",
    "magic": "magic",
    "damage": "damage",
    "fight": "the fight ends",
    "fall": "they fall",
}


def describe_condition(party: Party, condition: Condition) -> str:
    """Return a condition in words, such as `Frightened 2` or `Burning (1d4 a round, 2 rounds)`.

    The built-in terms go without saying.
    """
    condition = with_house_terms(party.rules, condition)
    level = condition.level or ""
    text = f"{capital(condition.name)} {level}".rstrip()
    terms = _describe_effects(condition) + _describe_ends(party, condition)
    if condition.secret:
        terms.append("secret")
    if terms:
        text += f" ({', '.join(terms)})"
    return text


def _describe_effects(condition: Condition) -> list[str]:
    """Return a phrase for each thing that a condition does, such as damage or a new maximum."""
    phrases = []
    if condition.damage is not None:
        damage = f"{condition.damage} {condition.type or ''}".rstrip()
        phrases.append(f"{damage} a {'day' if condition.is_daily else 'round'}")
    if condition.heals is not None:
        phrases.append(_describe_healing(condition))
    if condition.death_points:
        phrases.append(f"{count(condition.death_points, 'Death Point')} a round")
    if condition.max_hp:
        phrases.append(f"max HP {condition.max_hp:+}")
    if condition.no_healing:
        phrases.append("no healing")
    if condition.disables:
        phrases.append("not able")
    return phrases


def _describe_healing(condition: Condition) -> str:
    """Return words such as `heals 2 unless fire`, or `stopped` after such damage."""
    if condition.stopped:
        return "stopped"
    text = f"heals {condition.heals}"
    if condition.is_daily:
        text += " a day"
    if condition.unless:
        text += f" unless {listing(condition.unless, 'or')}"
    return text


def _describe_ends(party: Party, condition: Condition) -> list[str]:
    """Return a phrase for each way in which a condition will end."""
    phrases = []
    if condition.turns:
        phrases.append(count(condition.turns, "round"))
    for key, verb in ((condition.until_start, "starts"), (condition.until_end, "ends")):
        if key and key in party.creatures:
            name = party.creatures[key].name
            phrases.append(f"until {name}'s turn {verb}")
    if condition.until:
        minutes_left = party.clock.left(condition.until)
        phrases.append(duration(minutes_left))
    if condition.until_rest:
        phrases.append("until a Rest")
    if condition.ends:
        phrases.append(f"until {listing((_CURES[cure] for cure in condition.ends), 'or')}")
    if condition.then:
        phrases.append(f"then {capital(condition.then)}")
    return phrases


def describe_gains(hp: int, lp: int) -> str:
    """Return words such as "2 LP and 5 HP", or "nothing"."""
    gains = []
    if lp:
        gains.append(f"{lp} LP")
    if hp:
        gains.append(f"{hp} HP")
    if not gains:
        return "nothing"
    return listing(gains)
