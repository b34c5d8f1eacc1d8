"""Spoken lines with one reading, and the commands that they are taken for."""

import pytest
from spoken_parties import make_camp, make_fight

IN_A_FIGHT = """
o3 -7 fire                               | damage orc-3 7 fire
chief takes 7                            | damage orc-chief 7
7 to the chief                           | damage orc-chief 7
d 7 fire to marcus                       | damage marcus 7 fire
d marcus fire 7                          | damage marcus 7 fire
damage marcus five                       | damage marcus 5
troll hits marcus for 2d6+3              | damage marcus 2d6+3
marcus is hit for 4 by the troll         | damage marcus 4
burn troll 8                             | damage ice-troll 8 fire
troll -6 sharp -3 fire                   | damage ice-troll 6 sharp + 3 fire
d troll 9 slashing silver                | damage ice-troll 9 slashing --with silver
d troll 9 fire half                      | damage ice-troll 9 fire --half
d orcs 8 fire, o2 o4 save                | damage orcs 8 fire --saved orc-2 --saved orc-4
5 poison damage each to marcus and wren  | damage marcus wren 5 poison
orcs 1, 2 and 4 take 3                   | damage orc-1,2,4 3
d marcus 2 wren 3                        | damage marcus 2; damage wren 3
o1 -4; n                                 | damage orc-1 4; n
o1 takes 4 and is prone                  | damage orc-1 4; condition add orc-1 prone
marcus +d6+1                             | heal marcus 1d6+1
heal 7 marcus                            | heal marcus 7
hal heals marcus for 4                   | heal marcus 4 --by brother-hal
marcus gets 8 hit points back            | heal marcus 8
marcus drinks a potion 2d4+2             | potion marcus 2d4+2
wren +5 temp hp                          | shield wren 5
o1 dies                                  | kill orc-1
o1 flees                                 | remove orc-1
o3 prone                                 | condition add orc-3 prone
c prone o3                               | condition add orc-3 prone
stun chief 2 rds                         | condition add orc-chief stunned --turns 2
troll burning d6 3r                      | condition add ice-troll burning --damage 1d6 --turns 3
troll regenerating 5                     | condition add ice-troll regenerating --heals 5
marcus is grabbed by the troll           | condition add marcus grabbed
chief is bleeding 1d6 a round            | condition add orc-chief bleeding --damage 1d6
oc -8                                    | damage orc-chief 8
h by wren marcus 6                       | heal marcus 6 --by wren
wren is soaked                           | condition add wren soaked
wren +soaked                             | condition add wren soaked
o2 -prone                                | condition remove orc-2 prone
o2 stands up                             | condition remove orc-2 prone
avery is no longer poisoned              | condition remove avery poisoned
cure avery of poison and curse | condition remove avery poisoned; condition remove avery cursed
c clear party                  | condition remove party --all
hal cures avery poison                   | condition remove avery poisoned
so now marcus is very grappled           | condition add marcus grappled
marcus knocks the third orc prone        | condition add orc-3 prone
orc number 4 gets smacked for 7          | damage orc-4 7
ok, the trap hits the 2nd orc for 3      | damage orc-2 3
another 9 off the troll                  | damage ice-troll 9
wren -2sp                                | spend wren 2
wren regains 2 spell points              | regain wren 2
marcus uses rage                         | spend marcus 1 rage
troll roars                              | spend ice-troll 1 roar
reveal shade                             | set shade hidden=false
troll immune fire                        | set ice-troll immune+=fire
troll hp = 25                            | set ice-troll hp=25
2 more orcs                              | foe add Orc --hp 9 --count 2
2 wolves join the fight, 2d8 hp each     | foe add Wolf --count 2 --hp 2d8
wren summons an imp 2d8                  | add Imp --hp 2d8 --summoned-by wren
wren init 18                             | initiative wren 18
marcus delays                            | delay
end turn                                 | endturn
end combat                               | fight end
fight over, clear foes                   | fight end --clear
troll                                    | status ice-troll
marcus hp                                | get marcus hp
"""
IN_CAMP = """
heal party full                          | heal party 13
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
hire Hob 4hp 4lp                         | add Hob --ally --hp 4 --lp 4
add Bran --hp 9 --hd d6                  | add Bran --hp 9 --hit-die 1d6
marcus drinks                            | drink marcus
nix is back                              | back nix
avery is out tonight                     | away avery
2 hrs pass                               | wait 2h
3 turns pass                             | wait 30m
1d4 hours pass                           | wait '1d4 h'
2d6 turns pass                           | wait 2d6t
lamp -1 turn                             | timer lamp -10m
lamp has 20m left                        | timer lamp --left 20m
timer patrol every 20m 1 in 6            | timer patrol 20m --chance 1in6 --repeat
wren cursed 1 damage a day               | condition add wren cursed --every day --damage 1
wren cursed no healing until magic       | condition add wren cursed --no-healing --ends magic
wren is secretly charmed                 | condition add wren charmed --secret
wren slowed 1 round then petrified       | condition add wren slowed --turns 1 --then petrified
wren prone and stunned                   | condition add wren prone; condition add wren stunned
extend lamp by 10 minutes                | timer lamp +10m
wandering monsters every 2 turns 25%     | timer 'wandering monsters' 20m --chance 25% --repeat
wren stunned 1d4 rounds                  | condition add wren stunned --turns 1d4
level up party 1d8                       | levelup party 1d8
half an hour later                       | wait 0.5h
light torch                              | timer torch 1h
timer add torch 60m                      | timer torch 60m
timer patrol every 20m hidden            | timer patrol 20m --repeat --hidden
put out the lamp                         | timer lamp --stop
rest 1 week                              | rest --days 7
the party catches their breath           | breath
wren gives a speech, rolled 14           | speech --cha-roll 14 --by wren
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
