"""The command that git calls to merge a party file."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from hpcli.cli.actions import Chore, Options
from hpcli.display.report import Report, warn


def git_merge(
    base: Annotated[Path, Argument(metavar="BASE", help="The common ancestor.")],
    ours: Annotated[Path, Argument(metavar="OURS", help="Our side, which gets the result.")],
    theirs: Annotated[Path, Argument(metavar="THEIRS", help="Their side.")],
) -> Chore:
    """Merge three versions of a party file. Git calls this.

    Example:
      hp git merge base.toml ours.toml theirs.toml
    """

    def do(options: Options) -> Report:
        from hpcli.storage.history.merge_driver import merge_files

        warnings = merge_files(base, ours, theirs, write=not options.dry_run)
        warn(warnings)
        return Report()

    return Chore(do)
