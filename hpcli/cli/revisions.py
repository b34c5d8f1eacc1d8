"""The party as it was in a git revision, or at the end of a session."""

from pathlib import Path

from hpcli.display.report import warn
from hpcli.files import partyfile
from hpcli.history.chronicle import FACTS_START, Chronicle
from hpcli.history.git import Repository
from hpcli.history.stories import open_story, session_number
from hpcli.model.errors import BadInput, BadParty, Message, Refused
from hpcli.model.party import Party


def party_at(path: Path, revision: str, *, players: bool) -> Party:
    """Return the party in a revision. If `players` are looking, a problem is not spelled out."""
    text = Repository(path, "--at").show(revision)
    label = f"{path} in {revision}"
    if text is None:
        raise BadInput(f"There is no {label}.", "`git log` lists the revisions that have it.")
    try:
        return partyfile.read(text, label).party
    except BadParty:
        if players:
            raise BadParty(f"{label} has a problem.", "Leave out --players to see it.") from None
        raise


def last_commit_of(path: Path, session: str) -> str:
    """Return the last commit that holds a command of a session. Mending a note does not count."""
    repository = Repository(path, "--session")
    story = open_story(path)
    if not isinstance(story, Chronicle):
        cause = "--session needs a chronicle, which keeps the log in git."
        raise Refused(cause, "Start one with `hp git setup --chronicle`, or give --at REVISION.")

    number = session_number(session, story) or 0
    names = [file.path.name for file in story.sessions[number]]
    commit = repository.last_commit_with(FACTS_START, names) if names else None
    if commit is None:
        cause = f"Session {number} has not been committed yet."
        raise Refused(cause, "Commit the party and its chronicle.")

    added = repository.chronicle_files_added_by(commit)
    if any(file.path.name in added for later in story.sessions[number + 1 :] for file in later):
        warn([Message(f"the last commit of session {number} holds a later session too.")])
    return commit
