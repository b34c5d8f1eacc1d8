"""The page in a real Chromium. With REQUIRE_BROWSER set, a missing one fails these tests."""

import os
import re
import shutil
import signal

import pytest
from conftest import EXAMPLE, posix
from playwright.sync_api import expect, sync_playwright
from served import PATIENCE_SECONDS, Proxy, Served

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


def open_snapshot(tab, hp):
    file = hp.folder / "party.html"
    file.write_text(hp("status --players --html"), encoding="utf-8")
    tab.goto(file.as_uri())


@pytest.fixture
def crowded(example):
    """A fight with long names, in which Marcus is dying and Grizzlemaw is up."""
    example("add 'Isolde of the Nine Rivers' --hp 14 --lp 10", "add Brakka --hp 28 --lp 12")
    example("foe add 'Grizzlemaw the Goblin King' --hp 40", "foe add Goblin --hp 9 --count 12")
    example("foe add 'Hobgoblin Quartermaster' --hp 20", "foe add Troll --hp 40")
    example("fight start grizzlemaw=40 isolde=30", "d marcus 5", "d g1,2 9", "c troll,wren burning")
    return example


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


def test_hits_appear_without_a_reload_and_their_sum_is_marked_briefly(phone, example, server):
    complaints = []
    phone.on("console", lambda message: complaints.append(message.text))
    phone.clock.pause_at("2100-01-01")  # so that the mark lasts on a slow machine
    open_live(phone, server)
    phone.evaluate("window.isFirstLoad = true")

    example("d wren 3")

    expect(hp_of(phone, "wren")).to_contain_text("5/8")
    expect(hp_of(phone, "wren").locator(".number")).to_have_attribute("data-by", "\u22123")
    expect(phone.locator('[data-key="avery"] [data-changed]')).to_have_count(0)
    assert phone.evaluate("window.isFirstLoad")
    assert complaints == []  # the policy has blocked nothing

    example("d wren 2")

    expect(hp_of(phone, "wren").locator(".number")).to_have_attribute("data-by", "\u22125")

    phone.clock.run_for(5_000)

    expect(phone.locator("[data-changed], [data-by]")).to_have_count(0)


def test_a_pin_survives_a_reload_and_marks_the_turn(phone, example, server):
    example("fight start marcus=20 wren=10 avery=5")
    open_live(phone, server)

    phone.get_by_role("button", name="Wren").click()
    phone.reload()

    expect(phone.get_by_role("button", pressed=True)).to_have_text("Wren")
    expect(phone.get_by_label("This turn")).to_contain_text("You are next")
    expect(phone.locator(".order .mine")).to_contain_text("Wren")

    example("endturn")

    expect(phone.get_by_label("This turn")).to_contain_text("You are up")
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


def test_a_broken_party_file_makes_the_page_stale_until_it_is_mended(phone, example, server):
    open_live(phone, server)

    example.write("[characters")

    expect(phone.get_by_role("alert")).to_contain_text("stale")

    example.write(EXAMPLE)

    expect(phone.get_by_role("alert")).to_be_hidden()


def test_the_link_works_without_its_last_slash(phone, server):
    phone.goto(server.url.removesuffix("/"))

    assert phone.url == server.url
    expect(hp_of(phone, "wren")).to_contain_text("8/8")


def test_behind_a_proxy_the_page_catches_up_after_its_connection_is_cut(phone, example, server):
    with Proxy(server) as proxy:
        with phone.expect_response("**/events"):
            phone.goto(proxy.url.removesuffix("/"))
        example("d wren 1")
        expect(hp_of(phone, "wren")).to_contain_text("7/8")

        proxy.cut()
        example("d wren 2")

        expect(hp_of(phone, "wren")).to_contain_text("5/8")
        expect(phone.get_by_role("alert")).to_be_hidden()


def test_a_pin_outlasts_a_new_name_for_the_party(phone, example, server):
    open_live(phone, server)
    phone.get_by_role("button", name="Wren").click()

    example.edit("The Lantern Company", "The Embers")
    expect(phone.get_by_role("heading", level=1)).to_have_text("The Embers")
    phone.reload()

    expect(phone.get_by_role("button", pressed=True)).to_have_text("Wren")


def test_a_tap_explains_and_the_meaning_stays_open_through_a_change(phone, example, server):
    open_live(phone, server)
    meaning = phone.locator('[data-key="wren"] .lp p')
    expect(meaning).to_be_hidden()

    phone.locator('[data-key="wren"]').get_by_text("Life Points", exact=True).click()
    example("d wren 3")

    expect(hp_of(phone, "wren")).to_contain_text("5/8")
    expect(meaning).to_be_visible()


def test_a_screen_reader_is_told_of_changes(phone, example, server):
    example("fight start marcus=20 wren=10 avery=5")
    open_live(phone, server)
    phone.get_by_role("button", name="Wren").click()
    live_region = phone.locator("[aria-live]")

    example("d avery 2")
    expect(live_region).to_have_text("Avery takes 2 damage.")

    example("endturn")
    expect(live_region).to_have_text("Up now: Wren. You are up.")


@pytest.mark.parametrize("size", [PHONE, TELEVISION])
def test_tab_starts_at_the_pinned_card_which_is_seen_first(phone, example, size):
    phone.set_viewport_size(size)
    open_snapshot(phone, example)
    phone.get_by_role("button", name="Wren").click()
    phone.reload()

    phone.keyboard.press("Tab")

    expect(phone.get_by_role("button", name="Wren")).to_be_focused()
    assert topmost_key(phone) == "wren"


def test_a_snapshot_says_so_and_the_live_page_does_not(phone, example, server):
    open_snapshot(phone, example)
    expect(phone.get_by_text("This is a snapshot.")).to_be_visible()

    open_live(phone, server)
    expect(phone.get_by_text("snapshot")).to_have_count(0)


BROKEN_WORDS = """() => {
    for (const details of document.querySelectorAll("details")) {
        details.name = "";
        details.open = true;
    }
    const broken = [];
    const walker = document.createTreeWalker(board, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


@pytest.mark.parametrize("text_size", ["100%", "150%", "200%"])
def test_a_phone_breaks_no_word_and_keeps_the_bar_small(phone, crowded, text_size):
    open_snapshot(phone, crowded)
    phone.get_by_role("button", name="Marcus").click()

    phone.evaluate("size => document.documentElement.style.fontSize = size", text_size)

    assert phone.evaluate(BROKEN_WORDS) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert phone.get_by_label("This turn").bounding_box()["height"] < PHONE["height"] / 3


def test_a_word_that_is_longer_than_a_line_stays_on_the_phone(phone, example):
    example(f"add {'Wolfeschlegelstein' * 3} --hp 1000", "fight start wolf=30")

    open_snapshot(phone, example)

    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize(("width", "height"), [(960, 540), (1280, 720), (1920, 1080)])
def test_a_television_shows_all_of_a_crowded_fight(phone, crowded, width, height):
    phone.set_viewport_size({"width": width, "height": height})

    open_snapshot(phone, crowded)

    page_size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert phone.evaluate(page_size) == [width, height]
    expect(phone.locator(".order li").last).to_be_in_viewport(ratio=1)


def test_zooming_a_wide_screen_makes_the_text_grow(phone, crowded):
    phone.set_viewport_size(TELEVISION)
    open_snapshot(phone, crowded)
    text_size = "parseFloat(getComputedStyle(document.body).fontSize) * devicePixelRatio"
    before = phone.evaluate(text_size)
    phone.evaluate("addEventListener('resize', () => window.isResized = true)")

    zoomed = {"width": 1280, "height": 720, "deviceScaleFactor": 1.5, "mobile": False}
    devtools = phone.context.new_cdp_session(phone)
    devtools.send("Emulation.setDeviceMetricsOverride", zoomed)
    while not phone.evaluate("window.isResized"):
        phone.wait_for_timeout(20)

    assert phone.evaluate(text_size) == pytest.approx(1.5 * before)


# The colour of each text, and that of the nearest background behind it.
COLOURS = """() => [...document.querySelectorAll("#board *")]
    .filter(one => [...one.childNodes].some(node => node.data?.trim()))
    .map(one => {
        let behind = one;
        while (getComputedStyle(behind).backgroundColor.startsWith("rgba")) {
            behind = behind.parentElement;
        }
        return [getComputedStyle(one).color, getComputedStyle(behind).backgroundColor];
    })"""


def contrast(colours):
    """Return the ratio that WCAG 2 defines, for two colours such as `rgb(0, 0, 0)`."""
    luminances = []
    for colour in colours:
        levels = [int(level) / 255 for level in re.findall(r"\d+", colour)]
        red, green, blue = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in levels)
        luminances.append(0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
    return max(luminances) / min(luminances)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast_even_when_it_is_marked(phone, crowded, scheme):
    phone.emulate_media(color_scheme=scheme)
    open_snapshot(phone, crowded)
    phone.get_by_role("button", name="Marcus").click()

    phone.locator("[data-watch]").evaluate_all("all => all.map(one => one.dataset.changed = '')")

    assert min(map(contrast, phone.evaluate(COLOURS))) >= 4.5
