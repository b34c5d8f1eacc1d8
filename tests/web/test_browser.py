"""The page in a real Chromium. With REQUIRE_BROWSER set, a missing one fails these tests."""

import os
import shutil
import signal

import pytest
from conftest import posix
from playwright.sync_api import expect, sync_playwright
from served import PATIENCE_SECONDS, Served

from hpcli.files import partyfile
from hpcli.story.players import for_players
from hpcli.web.page import static_page

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"width": 360, "height": 740}
TELEVISION = {"width": 1920, "height": 1080}

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        reason = "the page's browser tests need chromium on the PATH"
        if os.environ.get("REQUIRE_BROWSER"):
            pytest.fail(reason)
        pytest.skip(reason)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def phone(browser):
    """A tab whose clock can be put forward. An error in the page's script fails the test."""
    tab = browser.new_page(viewport=PHONE)
    tab.clock.install()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert errors == []


@pytest.fixture
def server(example):
    with Served(example) as served:
        yield served


def open_live(tab, server):
    with tab.expect_response("**/events"):
        tab.goto(server.url)


def hp_of(tab, key):
    return tab.locator(f'[data-key="{key}"] .hp')


def topmost_key(tab):
    cards = tab.locator(".card").all()
    topmost = min(cards, key=lambda card: card.bounding_box()["y"])
    return topmost.get_attribute("data-key")


def set_hidden(tab, hidden):
    tab.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def test_a_hit_appears_without_a_reload_and_is_marked_briefly(phone, example, server):
    complaints = []
    phone.on("console", lambda message: complaints.append(message.text))
    phone.clock.pause_at("2100-01-01")  # so that the mark lasts on a slow machine
    open_live(phone, server)
    phone.evaluate("window.isFirstLoad = true")

    example("d wren 3")

    expect(hp_of(phone, "wren")).to_contain_text("5/8")
    expect(hp_of(phone, "wren")).to_have_attribute("data-changed", "\u22123")
    expect(phone.locator('[data-key="avery"] [data-changed]')).to_have_count(0)
    assert phone.evaluate("window.isFirstLoad")
    assert complaints == []  # the policy has blocked nothing

    phone.clock.run_for(5_000)

    expect(phone.locator("[data-changed]")).to_have_count(0)


def test_a_pin_survives_a_reload_and_marks_the_turn(phone, example, server):
    example("fight start marcus=20 wren=10 avery=5")
    open_live(phone, server)

    phone.get_by_role("button", name="Wren").click()
    phone.reload()

    expect(phone.get_by_role("button", pressed=True)).to_have_text("Wren")
    expect(phone.get_by_text("Your turn")).to_be_hidden()

    example("endturn")

    expect(phone.get_by_text("Your turn")).to_be_visible()
    assert topmost_key(phone) == "wren"


def test_the_page_is_stale_until_the_server_is_back(phone, example):
    with Served(example) as first:
        open_live(phone, first)
        expect(phone.get_by_role("alert")).to_be_hidden()

    expect(phone.get_by_role("alert")).to_contain_text("stale")

    example("d wren 3")
    with Served(example, f"--port {first.port}"):
        expect(hp_of(phone, "wren")).to_contain_text("5/8")
        expect(phone.get_by_role("alert")).to_be_hidden()


def test_a_page_whose_link_was_replaced_says_so(phone, example):
    with Served(example) as first:
        open_live(phone, first)

    with Served(example, f"--port {first.port} --new-link"):
        expect(phone.get_by_role("alert")).to_contain_text("The link has changed.")


@posix
def test_a_connection_that_dies_silently_is_noticed_and_replaced(phone, example, server):
    open_live(phone, server)
    example("d wren 1")
    expect(hp_of(phone, "wren")).to_contain_text("7/8")

    server.process.send_signal(signal.SIGSTOP)
    example("d wren 2")
    phone.clock.fast_forward(60_000)

    expect(phone.get_by_role("alert")).to_contain_text("stale")

    server.process.send_signal(signal.SIGCONT)

    expect(hp_of(phone, "wren")).to_contain_text("5/8")
    expect(phone.get_by_role("alert")).to_be_hidden()


def test_a_phone_that_was_locked_catches_up(phone, example, server):
    open_live(phone, server)
    set_hidden(phone, True)
    example("d wren 3")
    phone.clock.fast_forward(60_000)

    set_hidden(phone, False)

    expect(hp_of(phone, "wren")).to_contain_text("5/8")
    expect(phone.get_by_role("alert")).to_be_hidden()


def test_a_name_with_markup_stays_text(phone, example, server):
    name = "<img src=x onerror=alert(1)>"
    open_live(phone, server)

    example(["set", "wren", f"name={name}"])

    expect(phone.get_by_role("button", name=name)).to_be_visible()
    expect(phone.locator("img")).to_have_count(0)

    phone.reload()

    expect(phone.get_by_role("button", name=name)).to_be_visible()
    expect(phone.locator("img")).to_have_count(0)


def test_a_crowded_static_page_fits_a_phone_and_a_television(phone, example):
    example(f"add {'Wolfeschlegelstein' * 3} --hp 1000", "foe add Goblin --hp 9 --count 16")
    example("fight start", "d marcus 5")
    file = example.folder / "party.html"
    party = for_players(partyfile.load(example.file).party)
    file.write_text(static_page(party, []), encoding="utf-8")

    phone.goto(file.as_uri())
    width_on_phone = phone.evaluate("document.documentElement.scrollWidth")
    phone.set_viewport_size(TELEVISION)
    phone.reload()
    height_on_television = phone.evaluate("document.documentElement.scrollHeight")

    assert width_on_phone == PHONE["width"]
    assert height_on_television == TELEVISION["height"]
    expect(phone.get_by_role("alert")).to_be_hidden()
