"""Damage, healing and the other ways to get somebody up."""

from hpcli.reader.fit import Fit, Reading, command, in_order, offered
from hpcli.reader.parts import Part
from hpcli.rules.play.harm.damage_types import known_types


def damage(fit: Fit) -> list[Reading]:
    """Spell `g3 -7 fire`, `boss takes 7`, `7 to boss` and `troll hits marcus for 6`."""
    targets = [part.get("who") for part in fit.all("who", "attack", "blow to")]
    blows = [part.get("blow") for part in fit.all("blow", "blow to")]
    words = _blow_words(fit, blows)
    if len(targets) != 1 or not words:
        return []
    if any(verb.start > blows[0].start for verb in fit.all("take", "lose", "attack")):
        return []  # the 3 of `3 goblins take damage` is no damage
    if fit.has("weapon") and not fit.has("damage"):
        return []  # `marcus loses 5 silver`
    if fit.has("--except") and fit.has("--half"):
        return []  # in `goblins take 6 except g2 half`, Goblin 2 has saved
    for weapon in fit.all("weapon"):
        words += ["--with", weapon.text]
    if any(attack.find("crits") for attack in fit.all("attack")) and not fit.has("--crit"):
        words.append("--crit")

    sign = blows[0].get("amount").sign
    says_harm = _says_harm(fit, blows[0])
    if sign == "+":
        return fit.reading(*targets[0].values, *words, sure=False) if says_harm else []
    readings = fit.reading(*targets[0].values, *words, sure=says_harm or sign == "-")
    if sign == "-" and len(words) == 1 and fit.stands_before("damage", blows[0]):
        # By `d marcus -5`, some trackers heal.
        return offered(readings + command("heal", *targets[0].values, *words))
    if sign == "-" and len(words) == 1 and fit.has("damage"):
        return offered(readings)  # `troll -2 damage` may be a penalty
    return readings


def _says_harm(fit: Fit, blow: Part) -> bool:
    """Return whether some word says that the number is damage, and no healing or attack roll."""
    if fit.has("damage", "take", "lose", "--crit"):
        return True
    if damage_type := blow.find("type"):
        return damage_type.start > blow.start  # `odo poison 2` may be a condition
    if fit.has("attack"):  # the 18 of `odo hits g1 18` may be the attack roll
        return fit.has("for", "hp")
    return fit.has("blow to") and not fit.has("hp")


def _blow_words(fit: Fit, blows: list[Part]) -> list[str]:
    """Return words such as `6 sharp + 3 fire`, or none if one of several amounts has no type."""
    known = known_types(fit.party)
    words = []
    for blow in blows:
        words += ["+", blow.get("amount").text]
        damage_type = blow.find("type")
        if damage_type and damage_type.text in known:
            words.append(damage_type.text)
        elif damage_type and blow == blows[-1]:  # a type that is new to the party needs the option
            words += ["--type", damage_type.text]
        elif len(blows) > 1:
            return []
    return words[1:]


def heal(fit: Fit) -> list[Reading]:
    """Spell `odo +d6+1`, `heal 7 marcus` and `wren heals odo for 4`."""
    target = fit.one("who", "healing by")
    amount = fit.one("amount")
    if amount.sign == "-":
        return []
    words = [*target.get("who").values, amount.text]
    if target.kind == "healing by":
        return fit.reading(*words, "--by", *target.values)
    if fit.has("heal"):  # the 2 of `2 goblins heal` is a count
        is_a_count = amount.end == target.start and not fit.stands_before("heal", amount)
        return [] if is_a_count else fit.reading(*words)
    if fit.has("regain", "gain", "give"):  # `odo gets +2` may be a bonus
        return fit.reading(*words, sure=fit.has("hp"))
    # `+2 goblins` may be two more of them, and `odo +1 magic` a sword.
    is_plain = amount.sign == "+" and target.start < amount.start and not fit.has("--magic")
    return fit.reading(*words, sure=is_plain)


def potion(fit: Fit) -> list[Reading]:
    """Spell `odo drinks a potion 2d4+2`. In `odo drinks 1 potion`, the number is no healing."""
    amount = fit.one("amount")
    is_a_count = amount.text.isdigit() and (amount.sign or not fit.stands_before("potion", amount))
    return [] if is_a_count else in_order(fit)


def recovery(fit: Fit) -> list[Reading]:
    """Spell one of the table's own recoveries, such as `bandage odo`."""
    return fit.reading(fit.one("recovery").text, *fit.names())


def slap_by(fit: Fit) -> list[Reading]:
    """Spell `wren slaps odo`."""
    slap = fit.one("slap by")
    return fit.reading(*slap.get("who").values, "--by", *slap.values)


def roll(fit: Fit) -> list[Reading]:
    """Spell `2d6`."""
    amount = fit.one("amount")
    return fit.reading(amount.text) if "d" in amount.text and not amount.sign else []
