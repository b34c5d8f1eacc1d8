"""Random parties and commands, for the seeded property tests."""

import re

from conftest import EXAMPLE

INLINE = """\ufeffname = 'Inline' # one
[rules]
system = 'SYSTEM'
recoveries.bandage = { heals = '1d4', per_day = 2, ends = 'bleeding' }

[Characters] # two
marcus = { Max-HP = '16', max_lp = 4, conditions = 'Fatigue' } # three
avery.max_hp = 9.0
wren = {max_hp=6,max_lp=3,max_sp=4,counters.rage=2}
avery.max_lp = 5 # four
avery.conditions = [
    'cursed', # five
    { name = 'dazed', turns = 3, why = 'a club' }
]

[[Characters.ann.conditions]]
name = 'cursed'
[Characters.ann]
max_hp = 7
max_lp = 7

# six
[[sessions]]
n = 1
[[sessions]]
[loot]
gp = 3""".replace("\n", "\r\n")


COMMANDS = """
damage WHO N | damage WHO WHO 2d6 --type fire | damage party 1d4 | damage WHO N --half | endturn
endturn | endturn | endturn WHO | heal WHO N | potion WHO 1d8
potion WHO N --wounds --mutation-roll 1 | breath | recoup | recoup WHO | rest | rest WHO
rest --sleep 2 | meal | speech --now | slap WHO | slap WHO --by WHO --by WHO | drink WHO | newday
use bandage WHO | kill WHO | revive WHO | shield WHO N | spend wren 1 | regain wren N
spend WHO 1 --counter rage | condition add WHO bleeding --damage 1d2
condition add WHO dazed --turns 2 | condition remove WHO dazed
condition add party marked --until-end WHO | condition add WHO fatigued --until-start WHO
set WHO max_hp=1N | set WHO counters.rage=N | set WHO max_lp=N | set WHO group=pack
add Tom --hp 9 --lp 3 | remove tom | remove rat-1 | foe add rat --hp 1d6 --count 2 --group
foe add wolf --hp 9 | fight start | fight start --surprised WHO | fight end | fight end --clear
initiative WHO N | turn WHO | delay | delay --after WHO | fight start --sides | fight start --reroll
foe add lair --marker --acts-at N --remind Tilts | c WHO frightened N
c WHO regenerating --heals 1d4 --unless fire | c WHO drained --max-hp -N --until-rest
c WHO suffocating | c WHO blessed --max-hp N --turns 2
set WHO counters.rage=2 counters.rage.refill=5-6 | d WHO N sharp + N fire
set WHO reduction=2/fire remind.hit=Ouch | wait | wait Nh | wait Nd | timer torch Nh
timer alarm N0m --repeat | timer torch N0m --repeat | timer torch --stop
supply torches=N rations=2 | supply whiskey=1 potions+=1 | supply rations-=1 | away WHO | back
c WHO poisoned --for Nh | rest --days N | rest --hours N0 | add porter --ally --hp 1d6 --lp 3
add imp --hp 3 --summoned-by WHO | c WHO rot --damage 1d2 --every day --no-healing | c rm WHO --all
c WHO stiff --turns 1d2 --then petrified | c WHO mending --heals N --every day --for Nd
c WHO hexed --secret --ends fight,magic | d WHO 1d4+1 --crit | levelup WHO | wait 1d4 hours
timer alarm N0m --repeat --chance 1in6 | timer torch +Nm | back WHO
"""


def random_command(chaos):
    command = chaos.choice(re.split(r" \| |\n", COMMANDS.strip()))
    everybody = ["marcus", "avery", "wren"] * 2 + ["ann", "tom", "rat-1", "rat-2", "wolf"]
    command = re.sub("WHO", lambda _: chaos.choice(everybody), command)
    return f"{command.replace('N', str(chaos.randint(1, 9)))} --seed {chaos.random()}"


def random_party(hp, chaos):
    system = chaos.choice(["combined", "mythcraft", "goblin-punch"])
    hp.write(
        chaos.choice(
            [EXAMPLE.replace('"combined"', f'"{system}"'), INLINE.replace("SYSTEM", system)]
        )
    )


def sheets(party):
    return party["characters"] | party["foes"]
