"""A stat block that is typed or pasted in place of a foe's name."""

from hpcli.model.errors import BadInput

from . import books
from .fields import Skipped
from .headings import Headings
from .sheet import Sheet, convert
from .statblock import Conventions, StatBlock

_EXAMPLE = "Write it as in `Orc: AC 6 [13], HD 1 (4hp), ML 6`."


def read_pasted(text: str, *, has_count: bool) -> tuple[Sheet, list[str]]:
    """Return an encounter's sheet for a stat block, and any warnings. Raise `BadInput` for none.

    A module prints the HP of the very monsters in the room, so listed HP are never rolled again.
    `has_count` says that the number of foes is given apart from the text.
    """
    headings = Headings()
    found = books.read(text, "the stat block", headings)
    if len(found) > 1:
        raise BadInput("That holds several stat blocks.", "Give each a line of its own.")
    if not found or isinstance(found[0], Skipped):
        raise BadInput("That stat block has no HP or Hit Dice that can be read.", _EXAMPLE)

    block = StatBlock(headings.label(found[0].fields), Conventions())
    count_field = block.first("count")
    if count_field:
        block.use_up(count_field)
    try:
        converted = convert(block, books.FORMAT, keep_listed_hp=True)
    except BadInput as error:
        raise BadInput(f"That stat block cannot be used: {error.cause}.", _EXAMPLE) from None

    sheet = dict(converted.sheet)
    count = block.text("count")
    if count.isdecimal():
        sheet["count"] = int(count)
    elif count and not has_count:
        raise BadInput(
            f"The stat block says that there are {count}.", "Roll that, and add --count N."
        )
    return sheet, [f"{sheet['name']}: {warning}." for warning in converted.warnings]
