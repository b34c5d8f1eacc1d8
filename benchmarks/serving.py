"""Measure `hp serve`: how soon a change arrives, its idle CPU, and its memory over time."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from comparisons import HIT, new_party
from jobs import ENVIRONMENT, HP, Job

CLIENTS = 20
HITS = 30
IDLE_SECONDS = 20
WARM_UP_CHANGES = 200
CHANGES = 5_000
END_OF_BOARD = b"</main>\n\n"
# It looks at the files with hardly a pause, or else 5,000 changes would take ten minutes.
HURRIED_HP = [
    sys.executable,
    "-c",
    "import hpcli.__main__ as hp, hpcli.web.server as web; web.POLL_SECONDS = 0.001; hp.main()",
]


class Server:
    """The process of `hp serve`, on a party of six."""

    def __init__(self, scratch: Path, program: list[str]) -> None:
        self.folder = new_party(scratch, 6)
        self.party_file = self.folder / "party.toml"
        for _ in range(10):  # so that the page has a full story
            Job(self.folder, HP + HIT).run()
        self._text = self.party_file.read_text(encoding="utf-8")
        self._process = subprocess.Popen(
            [*program, "serve", "--port", "0"],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self._process.stdout
        self.url = urlsplit(self._process.stdout.readline().strip())

    def rename_party(self, name: str) -> None:
        """Save the party under another name, as an editor would."""
        draft = self.folder / "draft"
        draft.write_text(f'name = "{name}"\n{self._text}', encoding="utf-8")
        draft.replace(self.party_file)

    def cpu_seconds(self) -> float:
        """Return all the CPU time that the process has used."""
        status = Path(f"/proc/{self._process.pid}/stat").read_text()
        fields = status.rpartition(")")[2].split()
        user_ticks, system_ticks = fields[11:13]
        return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")

    def mebibytes(self) -> float:
        """Return the resident memory of the process."""
        resident_pages = Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]
        return int(resident_pages) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def close(self) -> None:
        self._process.terminate()
        self._process.communicate()


class Client:
    """A connection to the stream of changes, which has read the first board."""

    def __init__(self, server: Server) -> None:
        self._connection = HTTPConnection(server.url.netloc, timeout=30)
        self._connection.request("GET", f"{server.url.path}events")
        self._response = self._connection.getresponse()
        self.wait_for_board()

    def wait_for_board(self) -> None:
        """Read to the end of the next board."""
        received = b""
        while END_OF_BOARD not in received:
            more = self._response.read1()
            if not more:
                sys.exit("The page's stream has ended.")
            received += more

    def close(self) -> None:
        self._connection.close()


def connect_clients(server: Server, stack: ExitStack) -> list[Client]:
    """Connect one client that is stuck, and return twenty that are not."""
    stack.enter_context(closing(Client(server)))
    # A client that does not read is stuck only once the system's buffers are full.
    with closing(Client(server)) as reader:
        for letter in "abcdefghijkl":
            server.rename_party(letter * 800_000)
            reader.wait_for_board()
        server.rename_party("The party of six")
        reader.wait_for_board()
    return [stack.enter_context(closing(Client(server))) for _ in range(CLIENTS)]


def seconds_until_all_have_hit(server: Server, clients: list[Client]) -> float:
    """Play a hit, and return the time from its save until the last client has it."""
    with subprocess.Popen(HP + HIT, cwd=server.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL):
        for client in clients:
            client.wait_for_board()
        arrived = time.time()
    return arrived - server.party_file.stat().st_mtime


def print_delay_and_idle_cpu(scratch: Path) -> None:
    """Print how soon a hit reaches every client, and what the server then uses while idle."""
    with ExitStack() as stack:
        server = stack.enter_context(closing(Server(scratch, HP)))
        clients = connect_clients(server, stack)
        delays = [seconds_until_all_have_hit(server, clients) for _ in range(HITS)]
        cpu_before = server.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        share = (server.cpu_seconds() - cpu_before) / IDLE_SECONDS
    print(
        f"A hit reaches {CLIENTS} clients of the page, with one more stuck, in "
        f"{median(delays):.2f} s, and at worst in {max(delays):.2f} s (at most 0.3)."
    )
    print(f"An idle page with those clients uses {share:.1%} of one core.", flush=True)


def make_changes(server: Server, clients: list[Client], count: int) -> None:
    """Change the party so many times, and wait each time until every client has the change."""
    for number in range(count):
        server.rename_party(f"Party {number}")
        for client in clients:
            client.wait_for_board()


def print_memory(scratch: Path) -> None:
    """Print the server's memory before and after many changes."""
    with ExitStack() as stack:
        server = stack.enter_context(closing(Server(scratch, HURRIED_HP)))
        clients = connect_clients(server, stack)
        make_changes(server, clients, WARM_UP_CHANGES)
        before = server.mebibytes()
        make_changes(server, clients, CHANGES)
        after = server.mebibytes()
    print(f"The page's memory over {CHANGES:,} changes: {before:.1f} MiB, then {after:.1f} MiB.")


def print_serving(scratch: Path) -> None:
    """Measure the players' page with parties in a scratch folder, and print the results."""
    if sys.platform != "linux":
        print("The page is measured only on Linux, through /proc.")
        return
    print_delay_and_idle_cpu(scratch)
    print_memory(scratch)
