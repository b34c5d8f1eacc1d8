"""A camp and a fight, for the tests of spoken lines."""

from conftest import EXAMPLE

CAMP = """
add Brother Hal --hp 18 --lp 10 --sp 4
add Nix --hp 14 --lp 10
add Mule --ally --hp 6 --lp 4
away nix
supply rations=12 whiskey=3 torches=6 potions=2 bolts=20 gold=150
set heroes xp=100
set marcus counters.rage=2
condition add avery poisoned
condition add avery cursed
timer lamp 4h
"""
FIGHT = """
foe add Orc --hp 9 --count 4
foe add Orc Chief --hp 21
foe add Ice Troll --hp 60
foe add Shade --hp 14 --hidden
set ice-troll counters.roar=1
fight start marcus=20 troll=17 wren=15 orcs=12 chief=11 hal=9 avery=7 mule=5 shade=3
condition add orc-2 prone
"""


def make_camp(hp):
    hp.write(EXAMPLE)
    (hp.folder / "setup.hp").write_text(CAMP)
    hp("run setup.hp")
    return hp


def make_fight(hp):
    make_camp(hp)
    (hp.folder / "setup.hp").write_text(FIGHT)
    hp("run setup.hp")
    return hp
