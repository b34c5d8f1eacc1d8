// The server renders the board. This swaps it in, marks what changed, and keeps the pin.

const SILENCE_MS = 10_000; // the server pings every 4 seconds
const RETRY_MS = 1_000;
const MARK_MS = 4_000;
const SMALLEST_TEXT = 8; // pixels
const PIN = "hp pin";
const CUT_OFF = "Trying to reconnect.";
const REFUSALS = {
  404: "The link has changed. Ask the game master for the new one.",
  503: "The server is full or not ready. Trying again.",
};

const root = document.documentElement;
const board = document.getElementById("board");
const staleNotice = document.getElementById("stale");
const wideScreen = matchMedia("(min-width: 56em)"); // as in the style

function textOf(selector) {
  return board.querySelector(selector)?.innerText ?? "";
}

// Pinning

let pinnedKey = null;
try {
  pinnedKey = localStorage.getItem(PIN);
} catch {
  // The browser forbids storage, so a pin lasts only until the page is reloaded.
}

function showPin() {
  const card = [...board.querySelectorAll(".card")].find((one) => one.dataset.key === pinnedKey);
  document.title = textOf("h1");
  if (card === undefined) {
    return;
  }
  for (const element of board.querySelectorAll("[data-key]")) {
    element.classList.toggle("mine", element.dataset.key === pinnedKey);
  }
  card.querySelector("button").setAttribute("aria-pressed", true);
  board.querySelector(".hint").remove();
  // The card itself moves, so that Tab and a screen reader go in the order that is seen.
  board.querySelector(wideScreen.matches ? ".cards" : "main").prepend(card);

  const wait = board.querySelector(".wait");
  if (wait && card.dataset.wait) {
    wait.textContent = card.dataset.wait;
    wait.classList.toggle("yours", card.matches(".up"));
    wait.hidden = false;
    document.title = `${card.dataset.wait}: ${document.title}`;
  }
}

function togglePin(event) {
  const key = event.target.closest("button, .friend")?.closest("[data-key]").dataset.key;
  if (key === undefined) {
    return;
  }
  pinnedKey = key === pinnedKey ? "" : key;
  draw();
  scrollTo(0, 0);
  try {
    localStorage.setItem(PIN, pinnedKey);
  } catch {
    // as above
  }
}

// Marking what changed

const marks = new Map(); // by `data-watch`, so that a mark outlasts the next board

function watchedElements() {
  const elements = [...board.querySelectorAll("[data-watch]")];
  return new Map(elements.map((element) => [element.dataset.watch, element]));
}

function markChanges(earlierElements) {
  for (const [name, element] of watchedElements()) {
    const before = earlierElements.get(name);
    if (before?.textContent !== element.textContent) {
      const earlierMark = marks.get(name);
      clearTimeout(earlierMark?.timer);
      // Quick changes count from before the first, and so show their sum.
      const from = earlierMark?.from ?? before?.dataset.amount;
      marks.set(name, { from, timer: setTimeout(removeMark, MARK_MS, name) });
    }
    if (marks.has(name)) {
      element.dataset.changed = "";
      const change = element.dataset.amount - marks.get(name).from;
      if (change) {
        element.querySelector(".number").dataset.by = change > 0 ? `+${change}` : `\u2212${-change}`;
      }
    }
  }
}

function removeMark(name) {
  marks.delete(name);
  const element = watchedElements().get(name);
  element?.removeAttribute("data-changed");
  element?.querySelector(".number")?.removeAttribute("data-by");
}

// Fitting a wide screen, since nobody scrolls a television

let textSize = 0;
let fittedScreen = null;

// A zoom changes the size of a pixel, and not that of the window. Fitting would undo it.
function isZoomed() {
  const isSameWindow = Math.abs(innerWidth * devicePixelRatio - fittedScreen?.width) < 5;
  return isSameWindow && devicePixelRatio !== fittedScreen.ratio;
}

// Unless it starts afresh, the text only shrinks, or it would jump about from turn to turn.
function fit(afresh) {
  if (!wideScreen.matches || isZoomed()) {
    return;
  }
  fittedScreen = { width: innerWidth * devicePixelRatio, ratio: devicePixelRatio };
  if (afresh) {
    textSize = 12 + innerWidth / 110;
  }
  root.style.setProperty("--fitted-size", `${textSize}px`);
  while (textSize > SMALLEST_TEXT && root.scrollHeight > root.clientHeight) {
    textSize *= 0.97;
    root.style.setProperty("--fitted-size", `${textSize}px`);
  }
}

// Drawing

let latestBoard = board.innerHTML;

// Draw the latest board, and keep the focus and any meaning that is open.
function draw() {
  const earlierElements = watchedElements();
  const focused = document.activeElement.closest("[data-watch]")?.dataset.watch;
  const opened = board.querySelector("details[open]")?.dataset.watch;
  board.innerHTML = latestBoard;
  showPin();
  markChanges(earlierElements);
  const elements = watchedElements();
  elements.get(opened)?.setAttribute("open", "");
  elements.get(focused)?.querySelector("button, summary").focus({ preventScroll: true });
}

function countListed() {
  return board.querySelectorAll(".card, .who, .lifelines").length;
}

function spokenParts() {
  return { news: textOf(".news ol"), up: textOf(".now b"), wait: textOf(".wait") };
}

// Tell a screen reader of the parts that are new.
function announce(earlier) {
  const { news, up, wait } = spokenParts();
  const sentences = [];
  if (news && news !== earlier.news) {
    sentences.push(textOf(".news li"));
  }
  if (up && up !== earlier.up) {
    sentences.push(`Up now: ${up}.`);
  }
  if (wait && wait !== earlier.wait) {
    sentences.push(`${wait}.`);
  }
  document.getElementById("spoken").textContent = sentences.join(" ");
}

function showBoard(html) {
  const earlierCount = countListed();
  const earlierParts = spokenParts();
  latestBoard = html;
  draw();
  fit(countListed() !== earlierCount);
  announce(earlierParts);
}

// Following the server

let stream = null;
let retryTimer = null;
let lastHeard = Date.now();
let lastTried = Date.now();

function showStale(reason) {
  const text = `This page is stale. ${reason}`;
  if (staleNotice.textContent !== text) { // a screen reader would repeat it
    staleNotice.textContent = text;
  }
  staleNotice.hidden = false;
}

function disconnect() {
  clearTimeout(retryTimer);
  stream?.close();
}

function connect() {
  disconnect();
  lastTried = Date.now();
  stream = new EventSource("events");
  stream.addEventListener("message", (event) => {
    lastHeard = Date.now();
    showBoard(event.data);
    if (document.getElementById("out-of-date")) {
      showStale("The game master's file cannot be read just now.");
    } else {
      staleNotice.hidden = true;
    }
  });
  stream.addEventListener("ping", () => {
    lastHeard = Date.now();
  });
  stream.addEventListener("error", retry);
}

// A browser gives up for good after a refusal, so the page does its own retrying.
function retry() {
  const wasRefused = stream.readyState === EventSource.CLOSED;
  disconnect();
  retryTimer = setTimeout(connect, RETRY_MS);
  if (staleNotice.hidden || !wasRefused) {
    showStale(CUT_OFF);
  }
  if (wasRefused) {
    explainRefusal();
  }
}

// A stream does not tell its status, so this asks for it.
async function explainRefusal() {
  const response = await fetch("events", { method: "HEAD" }).catch(() => null);
  if (!staleNotice.hidden) {
    showStale(REFUSALS[response?.status] ?? CUT_OFF);
  }
}

// A connection can die without an error, as when a phone sleeps or leaves the Wi-Fi.
function checkSilence() {
  const silence = Date.now() - Math.max(lastHeard, lastTried);
  if (!document.hidden && silence > SILENCE_MS) {
    showStale(CUT_OFF);
    connect();
  }
}

// A hidden tab hangs up, because a browser allows only six connections to one server.
function followWhileVisible() {
  if (document.hidden) {
    disconnect();
    return;
  }
  if (Date.now() - lastHeard > SILENCE_MS) {
    showStale(CUT_OFF);
  }
  connect();
}

board.addEventListener("click", togglePin);
wideScreen.addEventListener("change", draw);
addEventListener("resize", () => fit(true));
draw();
fit(true);
if ("live" in document.body.dataset) {
  document.addEventListener("visibilitychange", followWhileVisible);
  setInterval(checkSilence, RETRY_MS);
  followWhileVisible();
}
