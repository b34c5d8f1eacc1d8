"""A forecast's fight, played by calling the public rules for every blow and turn."""

from hpcli import rules
from hpcli.advice.odds import weigh_options
from hpcli.model.dice import HighDice
from hpcli.model.states import has_fallen, is_able, is_dying, is_standing, living
from hpcli.model.turn_order import acting_keys


class SlowFight:
    def __init__(self, party, dice, focus=False):
        self.party, self.dice, self.focus = party, dice, focus
        self.members = [one.key for one in living(party) if one.shows_hp]
        self.fallen = {key for key in self.members if not self.stands(key)}
        self.busy = set()

    def play(self):
        """Return the winning side and the rounds."""
        if not self.party.fight:
            self.apply(rules.start_fight)
        before = self.party.fight.round - 1
        while (rounds := self.party.fight.round - before) <= 100:
            for key in acting_keys(self.party.creatures, self.party.fight):
                if not self.winner():
                    self.act(self.party.creatures[key])
            if self.winner():
                return self.winner(), rounds
            self.apply(rules.end_turn)
        return None, 100

    def apply(self, rule, *arguments, **options):
        self.party, events = rule(self.party, self.dice, *arguments, **options)
        self.fallen |= {event.who for event in events if event.kind in ("dying", "death")}

    def stands(self, key):
        return is_standing(self.party.rules, self.party.creatures[key])

    def winner(self):
        sides = {self.party.creatures[key].nature.side for key in self.members if self.stands(key)}
        if "party" not in sides:
            return "foes"
        return None if "foes" in sides else "party"

    def act(self, creature):
        if creature.key in self.busy:
            self.busy.remove(creature.key)
        elif not has_fallen(self.party.rules, creature) and not self.rescue(creature):
            enemy, focus = ("party", self.focus) if creature.foe else ("foes", True)
            self.apply(rules.attack, creature.key, enemy, focus=focus)

    def rescue(self, helper):
        able = [one.key for one in living(self.party) if is_able(self.party.rules, one)]
        if helper.key not in able:
            return False
        seconds = [key for key in able if key != helper.key and key not in self.busy][:1]
        dying = [one for one in living(self.party) if is_dying(self.party.rules, one)]
        for patient in sorted(dying, key=lambda one: -one.death_points):
            for rule, arguments, options in self.rescues(patient, helper.key, seconds):
                try:
                    rule(self.party, HighDice(), *arguments, **options)
                except rules.Refused:
                    continue
                self.apply(rule, *arguments, **options)
                if options == {"by": [helper.key, *seconds]}:
                    self.busy.update(seconds)
                return True
        return False

    def rescues(self, patient, helper, seconds):
        """Yield those that `hp options` has, in its order, but with a slap by one friend last."""
        if patient.slap_pending is not None:
            return
        options = [one for one in weigh_options(self.party, patient, "1d8") if one.prospect]
        for aid, prospect, _ in options:
            if not prospect.mean or aid.name == "slap":
                continue
            if aid.name == "slap-by-two":
                if seconds:
                    yield rules.slap, [patient.key], {"by": [helper, *seconds]}
            elif aid.name != "potion":
                yield rules.use, [aid.name, patient.key], {"by": helper}
            elif "potions" in self.party.supplies:
                yield rules.heal, [patient.key, "1d8"], {"potion": True}
        if any(aid.name == "slap" for aid, _, _ in options):
            yield rules.slap, [patient.key], {"by": [helper]}
