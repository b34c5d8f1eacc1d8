"""Attacks: whom a creature goes for, whether it hits, and with what."""

from collections.abc import Sequence

from hpcli.model.dice import Amount, critical, die
from hpcli.model.errors import Ambiguous, Hint, Refused
from hpcli.model.names import Names, find, targets
from hpcli.model.party import Creature, keys_of, names_of
from hpcli.model.settings import Rules
from hpcli.model.states import disabling_condition, has_fallen, is_dead, is_standing
from hpcli.model.words import capital

from .arms import Arms, Attack, read_arms
from .blows import hit, merged_parts, tell_of_unused_defences
from .defences import Blow
from .resources import pay, pool_of
from .scene import Scene, rule


@rule
def attack(scene: Scene, names: Names, at: Names, *, focus: bool = False) -> None:
    """Let those named make their attacks, and deal what hits.

    Each picks at random among those of `at` who stand, and keeps that target while it does.
    With `focus`, they go for the dying first, and then for whoever has the fewest HP.
    """
    enemies = find(scene.party, at)
    attackers = _able_attackers(scene, names)
    if not attackers or not enemies:
        raise Refused(f"There is nobody {'to attack' if attackers else 'able to attack'}.")
    if len({attacker.nature.side for attacker in attackers}) > 1:
        cause = f"{names_of(attackers)} would attack together, but are not on one side."
        raise Ambiguous(cause, Hint("list_targets"))
    if both := [attacker for attacker in attackers if attacker in enemies]:
        raise Refused(f"{names_of(both)} would both attack and be attacked.")
    arms = read_arms(scene.party, (attackers, enemies))
    for number, attacker in enumerate(attackers):
        if all(scene.creatures[enemy.key].dead for enemy in enemies):
            idle = attackers[number:]
            text = f"Nobody is left for {names_of(idle)} to attack."
            scene.tell("note", None, text, about=keys_of(idle))
            return
        _make_attacks(scene, attacker, arms, keys_of(enemies), focus=focus)


def _able_attackers(scene: Scene, names: Names) -> list[Creature]:
    """Return those named who can act. One who cannot is refused if named singly."""
    able = []
    for creature, by_name in targets(scene.party, names, markers=True):
        if not has_fallen(scene.rules, creature):
            able.append(creature)
            continue
        condition = disabling_condition(scene.rules, creature)
        predicate = f"is {capital(condition.name) if condition else 'dying'}, and cannot attack."
        if by_name:
            raise Refused(f"{creature.name} {predicate}")
        scene.tell_of("passed_over", creature, predicate)
    return able


def chosen_attacks(creature: Creature, attacks: Sequence[Attack]) -> list[Attack]:
    """Return the first attack with a cost that the creature can pay, or else all the free ones."""
    for one in attacks:
        if one.cost and pool_of(creature, one.counter).now >= one.cost:
            return [one]
    return [one for one in attacks if not one.cost]


def _make_attacks(
    scene: Scene, attacker: Creature, arms: Arms, enemies: list[str], *, focus: bool
) -> None:
    attacks = chosen_attacks(attacker, arms.attacks[attacker.key])
    if not attacks:
        scene.tell_of("passed_over", attacker, "has no attack to make.")
    aimed: list[str] = []
    for one in attacks:
        if one.cost:
            pay(scene, scene.creatures[attacker.key], one.counter, one.cost)
        for _ in range(one.times):
            if len(aimed) != one.targets:
                aimed = _aim(scene, enemies, one.targets, focus=focus)
            for key in aimed:
                is_hit = _strike(scene, attacker, one, scene.creatures[key], arms.armor.get(key, 0))
                if is_hit and not is_standing(scene.rules, scene.creatures[key]):
                    aimed = []


def frailty(rules: Rules, creature: Creature) -> int:
    """Return a number that is lowest for whomever a focused attack goes for."""
    return creature.hp if is_standing(rules, creature) else -1


def _aim(scene: Scene, enemies: list[str], number: int, *, focus: bool) -> list[str]:
    """Return the keys of so many different targets, or of as many as there are."""
    rules, creatures = scene.rules, scene.creatures
    alive = [key for key in enemies if not is_dead(rules, creatures[key])]
    if focus:
        return sorted(alive, key=lambda key: frailty(rules, creatures[key]))[:number]
    choices = [key for key in alive if is_standing(rules, creatures[key])] or alive
    if len(choices) <= number:
        return choices
    return [choices.pop(scene.roll(die(len(choices))).total - 1) for _ in range(number)]


def damage_for(rules: Rules, attack: Attack, armor: int, total: int) -> tuple[Amount, ...]:
    """Return the amounts that an attack deals with this total to hit. A miss has none."""
    amounts = tuple(amount for amount, _ in attack.damage)
    if attack.bonus is None:
        return amounts if total <= attack.percent else ()
    face = total - attack.bonus
    if face == 20:
        return tuple(critical(amount, rules.damage.crit) for amount in amounts)
    return amounts if face > 1 and total >= armor else ()


def blow_of(attack: Attack, points: Sequence[int]) -> Blow:
    """Return the blow of an attack whose amounts came to these points."""
    types = [type for _, type in attack.damage]
    return Blow(merged_parts(points, types), attack.using)


def _strike(scene: Scene, attacker: Creature, attack: Attack, target: Creature, armor: int) -> bool:
    """Roll one attack at one target, deal any damage, and return whether it hit."""
    roll = scene.roll(attack.to_hit)
    damage = [scene.roll(amount) for amount in damage_for(scene.rules, attack, armor, roll.total)]

    verb = "hits" if damage else "misses"
    if attack.bonus is not None and roll.total - attack.bonus == 20:
        verb = "crits"
    text = f"{attacker.name} {verb} {target.name} with {attack.name}"
    if roll.amount.has_dice:
        needed = f"{attack.percent}%" if attack.bonus is None else f"armor {armor}"
        text += f" ({roll}, {needed})"
    if damage:
        text += f" for {' and '.join(map(str, damage))}"
    scene.tell("attack", attacker, f"{text}.", roll=roll, about=[target.key], topic=attack.name)
    if damage:
        blow = blow_of(attack, [each.points for each in damage])
        hit(scene, target, blow)
        tell_of_unused_defences(scene, target, blow)
    return bool(damage)
