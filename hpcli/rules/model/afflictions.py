"""The conditions that the rules know by name. Any other name will do as well."""

SUGGESTED = (
    *("bleeding", "blinded", "broken", "burning", "charmed", "chilled", "concealed", "dazed", "deafened"),
    *("demoralized", "enthralled", "fatigued", "frightened", "grappled", "helpless", "invisible"),
    *("paralyzed", "pinned", "prone", "protected", "rallied", "restrained", "shaken", "sickened"),
    *("slowed", "staggered", "stunned", "suffocating", "taunted", "unconscious"),
)
