"""Where each name that `hpcli.rules` exports comes from."""

from hpcli.model.dice import RandomDice as RandomDice
from hpcli.model.errors import BadInput as BadInput
from hpcli.model.errors import BadParty as BadParty
from hpcli.model.errors import HpError as HpError
from hpcli.model.errors import Refused as Refused
from hpcli.model.party import Creature as Creature
from hpcli.model.party import Party as Party
from hpcli.model.states import state as state
from hpcli.model.validation import read_party as read_party

from .attacks import attack as attack
from .blows import damage as damage
from .conditions import add_condition as add_condition
from .conditions import remove_condition as remove_condition
from .events import Event as Event
from .fights import end_fight as end_fight
from .fights import start_fight as start_fight
from .healing import heal as heal
from .inspiration import slap as slap
from .inspiration import speech as speech
from .passing_time import wait as wait
from .recoveries import use as use
from .rests import breath as breath
from .rests import recoup as recoup
from .rests import rest as rest
from .scene import Outcome as Outcome
from .scene import show_true_signature as _show_true_signature
from .turns import end_turn as end_turn

for _rule in (
    damage, heal, add_condition, remove_condition, start_fight, end_turn, end_fight, wait,
    breath, recoup, rest, speech, slap, use, attack,
):  # fmt: skip
    _show_true_signature(_rule)
