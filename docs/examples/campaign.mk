# `make -j session` plays an evening. Commands take turns at the party file,
# so targets that run side by side lose nothing.
export HP_SEED = lantern

.PHONY: session trap thorns march camp

session: camp
	hp recap --out recap.md

trap:
	hp -q damage avery 1d4 --type sharp

thorns:
	hp -q damage wren 1d4

march:
	hp -q condition add marcus fatigued

camp: trap thorns march
	hp -q check --nobody dying --nobody dead
	hp run evening.hp --commit
