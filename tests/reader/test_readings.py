"""Spoken lines with one reading, and the commands that they are taken for."""

import pytest
from spoken_parties import make_camp, make_fight

IN_A_FIGHT = """
o3 -7 fire                               | damage orc-3 7 fire
chief takes 7                            | damage orc-chief 7
7 to the chief                           | damage orc-chief 7
d 7 fire to marcus                       | damage marcus 7 fire
d marcus fire 7                          | damage marcus 7 fire
troll hits marcus for 2d6+3              | damage marcus 2d6+3
troll -6 sharp -3 fire                   | damage ice-troll 6 sharp + 3 fire
d troll 9 slashing silver                | damage ice-troll 9 slashing --with silver
d troll 9 fire half                      | damage ice-troll 9 fire --half
d orcs 8 fire, o2 o4 save                | damage orcs 8 fire --saved orc-2 --saved orc-4
orcs 1, 2 and 4 take 3                   | damage orc-1,2,4 3
d marcus 2 wren 3                        | damage marcus 2; damage wren 3
o1 -4; n                                 | damage orc-1 4; n
o1 takes 4 and is prone                  | damage orc-1 4; condition add orc-1 prone
marcus +d6+1                             | heal marcus 1d6+1
heal 7 marcus                            | heal marcus 7
hal heals marcus for 4                   | heal marcus 4 --by brother-hal
marcus drinks a potion 2d4+2             | potion marcus 2d4+2
wren +5 temp hp                          | shield wren 5
o1 dies                                  | kill orc-1
o3 prone                                 | condition add orc-3 prone
c prone o3                               | condition add orc-3 prone
stun chief 2 rds                         | condition add orc-chief stunned --rounds 2
troll burning d6 3r                      | condition add ice-troll burning --rounds 3 --damage 1d6
troll regenerating 5                     | condition add ice-troll regenerating --heals 5
chief is bleeding 1d6 a round            | condition add orc-chief bleeding --damage 1d6
h by wren marcus 6                       | heal marcus 6 --by wren
wren +soaked                             | condition add wren soaked
o2 -prone                                | condition remove orc-2 prone
o2 stands up                             | condition remove orc-2 prone
avery is no longer poisoned              | condition remove avery poisoned
cure avery of poison and curse           | condition remove avery poisoned,cursed
wren -2sp                                | spend wren 2
wren regains 2 spell points              | regain wren 2
marcus uses rage                         | spend marcus 1 rage
reveal shade                             | set shade hidden=false
troll immune fire                        | set ice-troll immune+=fire
troll hp = 25                            | set ice-troll hp=25
2 more orcs                              | foe add Orc --hp 9 --count 2
wren summons an imp 2d8                  | add Imp --hp 2d8 --summoned-by wren
wren init 18                             | initiative wren 18
marcus delays                            | delay
end turn                                 | endturn
end combat                               | fight end
fight over, clear foes                   | fight end --clear
troll                                    | status ice-troll
5 damage to o1, prone                    | damage orc-1 5; condition add orc-1 prone
o1 takes 5 and is burning                | damage orc-1 5; condition add orc-1 burning
o1 burning 5 damage                      | condition add orc-1 burning --damage 5
o1 poisoned 2 a round                    | condition add orc-1 poisoned --damage 2
o1 paralyzed 3 turns                     | condition add orc-1 paralyzed --rounds 3
wren soaked 2 rounds                     | condition add wren soaked --rounds 2
wren exhausted +1                        | condition add wren exhausted +1
d orcs troll 3, troll saves              | damage orcs ice-troll 3 --saved ice-troll
all orcs take 2                          | damage orcs 2
w -2                                     | damage wren 2
marcus hp?                               | get marcus hp
marcus hp                                | get marcus hp
"""
IN_CAMP = """
wren diseased 3 days                     | condition add wren diseased --for 3d
marcus ac 17                             | set marcus armor=17
marcus.armor=17                          | set marcus armor=17
marcus dr 2 dt 3                         | set marcus reduction=2 threshold=3
avery +100 xp                            | set avery xp+=100
xp 350 each                              | set heroes xp+=350
gold +200                                | supply gold+=200
pay 35 gp                                | supply gold-=35
use torch                                | supply torches-=1
bolts 14                                 | supply bolts=14
buy 5 torches for 1 gp                   | supply torches+=5 gold-=1
foe 6 orcs hp d8                         | foe add Orc --count 6 --hp 1d8
foe ogre 19hp ac 14 dr 2                 | foe add Ogre --set armor=14 --set reduction=2 --hp 19
foe ogre hp=19 x4                        | foe add Ogre --count 4 --hp 19
foe Black Pudding hd 5 immune blunt      | foe add 'Black Pudding' --hp 5d8 --set immune=blunt
add foe ogre --hp 19                     | foe add Ogre --hp 19
foe 2d4 goblins hp 7                     | foe add Goblin --count 2d4 --hp 7
foe ogre hd 4 hp 19                      | foe add Ogre --set level=4 --hp 19
foe 3 giant rats 2hp                     | foe add 'Giant Rat' --count 3 --hp 2
hire Hob 4hp 4lp                         | add Hob --ally --hp 4 --lp 4
add Bran --hp 9 --hd d6                  | add Bran --set hit_die=1d6 --hp 9
marcus drinks                            | drink marcus
nix is back                              | back nix
2 hrs pass                               | wait 2h
3 turns pass                             | wait 30m
1d4 hours pass                           | wait '1d4 h'
2d6 turns pass                           | wait 2d6t
lamp -1 turn                             | timer lamp -10m
lamp 20m left                            | timer lamp --left 20m
timer patrol every 20m 1 in 6            | timer patrol 20m --chance 1in6 --repeat
wren cursed 1 damage a day               | condition add wren cursed --damage 1 --every day
wren is secretly charmed                 | condition add wren charmed --secret
wren prone and stunned                   | condition add wren prone; condition add wren stunned
wren stunned 1d4 rounds                  | condition add wren stunned --rounds 1d4
level up party 1d8                       | levelup party 1d8
light torch                              | timer torch 1h
timer add torch 60m                      | timer torch 60m
timer patrol every 20m hidden            | timer patrol 20m --repeat --hidden
rest 1 week                              | rest --days 7
wren gives a speech, rolled 14           | speech --by wren --cha-roll 14
fight marcus 15 wren surprised           | fight start marcus=15 --surprised wren
init wren 18                             | fight start wren=18
2d6                                      | roll 2d6
new session marcus takes 6               | session marcus takes 6
secret note wren is prone; really        | note --secret wren is 'prone;' really
"""


def cases(table):
    rows = [row.split("|") for row in table.strip().splitlines()]
    return [pytest.param(line.strip(), reading.strip(), id=line.strip()) for line, reading in rows]


@pytest.mark.parametrize(("line", "reading"), cases(IN_A_FIGHT))
def test_a_line_in_a_fight(hp, line, reading):
    answer = make_fight(hp).json(line)
    assert "; ".join(answer["read_as"]) == reading


@pytest.mark.parametrize(("line", "reading"), cases(IN_CAMP))
def test_a_line_in_camp(hp, line, reading):
    answer = make_camp(hp).json(line)
    assert "; ".join(answer["read_as"]) == reading
