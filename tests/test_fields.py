"""Each declared field has the marks that it needs. A failure here says which to add."""

import pytest
import tomlkit

from hpcli.model.kinds import FORMAT, ListOf, MapOf, accepts
from hpcli.model.party import Creature, Fight
from hpcli.model.records import (
    CreatureKeys,
    Merge,
    Record,
    Show,
    declarations,
    field_kinds,
    fields_marked,
    marks_by_field,
)
from hpcli.model.validation import TopLevel

# A character for whom every part of the sheet is drawn.
WREN = {"max_hp": 20, "max_lp": 10, "max_sp": 9}
# Each field must accept one of these.
SAMPLES = [3, True, "ally", {"fire": 3}]


def merged_fields(record_type):
    """Yield the record type and name of each field in a record, and in those nested in it."""
    for name, kind in field_kinds(record_type).items():
        yield record_type, name
        if isinstance(kind, Record):
            yield from merged_fields(kind.record_type)


MERGED_FIELDS = [*merged_fields(TopLevel), *merged_fields(Creature)]


@pytest.mark.parametrize(("record_type", "name"), MERGED_FIELDS)
def test_each_field_says_how_it_merges(record_type, name):
    marks = [mark for mark in declarations(record_type)[name] if isinstance(mark, Merge)]

    assert len(marks) == 1, (
        f"Add one mark to the declaration of {record_type.__name__}.{name}: Merge.TIED if it only"
        " makes sense along with the record's other tied fields, Merge.BY_ENTRY if it is a table"
        " of records, or else Merge.ALONE."
    )


def test_no_table_of_records_merges_inside_its_entries():
    for record_type, name in MERGED_FIELDS:
        kind = field_kinds(record_type)[name]
        if isinstance(kind, MapOf) and isinstance(kind.kind, Record):
            assert name not in fields_marked(record_type, Merge.ALONE), (
                f"Mark {record_type.__name__}.{name} Merge.BY_ENTRY. With Merge.ALONE, a merged"
                " entry could have some fields from each side."
            )


def test_each_list_in_a_fight_follows_its_creatures():
    for name, kind in field_kinds(Fight).items():
        if isinstance(kind, ListOf):
            assert name in marks_by_field(Fight, CreatureKeys), (
                f"Add CreatureKeys() to the declaration of Fight.{name}, so that a creature who"
                " leaves is taken out of it."
            )


def drawn_sheet(hp, sheet):
    """Return the sheet that `hp status` draws for a character."""
    hp.write(tomlkit.dumps({"format": FORMAT, "characters": {"wren": sheet}}))
    return hp.attempt("status wren").out


@pytest.mark.parametrize("name", field_kinds(Creature))
def test_the_sheet_shows_each_field_that_is_not_marked_never(hp, name):
    kind = field_kinds(Creature)[name]
    values = [sample for sample in SAMPLES if accepts(kind, sample)]
    assert values, f"Add a value that Creature.{name} accepts to SAMPLES."

    without_it = drawn_sheet(hp, WREN)
    with_it = drawn_sheet(hp, WREN | {name: values[0]})

    assert with_it, f"The sample for Creature.{name} does not make a valid sheet."
    if name in fields_marked(Creature, Show.NEVER):
        assert with_it == without_it, f"The sheet shows Creature.{name}. Remove its Show.NEVER."
    else:
        assert with_it != without_it, (
            f"The sheet never shows Creature.{name}. Add Show.AS_ROW or Show.NEVER to its"
            " declaration, or draw it in display/sheet.py."
        )
