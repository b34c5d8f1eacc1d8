"""The names that `hpcli.rules` exports. They keep working in every later release."""

from .dice.amounts import RandomDice as RandomDice
from .errors import BadInput as BadInput
from .errors import BadParty as BadParty
from .errors import HpError as HpError
from .errors import Refused as Refused
from .model.party import Creature as Creature
from .model.party import Party as Party
from .model.states import state as state
from .play.events import Event as Event
from .play.fight.fights import end_fight as end_fight
from .play.fight.fights import start_fight as start_fight
from .play.fight.turns import end_turn as end_turn
from .play.harm.blows import damage as damage
from .play.harm.conditions import add_condition as add_condition
from .play.harm.healing import heal as heal
from .play.harm.removal import remove_condition as remove_condition
from .play.recovery.inspiration import slap as slap
from .play.recovery.inspiration import speech as speech
from .play.recovery.recoveries import use as use
from .play.recovery.rests import breath as breath
from .play.recovery.rests import recoup as recoup
from .play.recovery.rests import rest as rest
from .play.scene import Outcome as Outcome
from .play.scene import show_true_signature as _show_true_signature
from .play.time.waiting import wait as wait
from .sheets.read import read_party as read_party

for _rule in (
    damage, heal, add_condition, remove_condition, start_fight, end_turn, end_fight, wait,
    breath, recoup, rest, speech, slap, use,
):  # fmt: skip
    _show_true_signature(_rule)
