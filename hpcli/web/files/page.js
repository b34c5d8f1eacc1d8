// The server renders the board. This swaps it in, marks what changed, and keeps the pin.

const SILENCE_MS = 10_000; // the server pings every 4 seconds
const RETRY_MS = 1_000;
const MARK_MS = 4_000;
const LARGEST_TEXT = 34; // in steps of 0.05% of the screen's width
const SMALLEST_TEXT = 18;
const CUT_OFF = "Trying to reconnect.";
const REFUSALS = {
  404: "The link has changed. Ask the game master for the new one.",
  503: "The server is full or not ready. Trying again.",
};

const board = document.getElementById("board");
const staleNotice = document.getElementById("stale");

// Pinning

const pinName = `hp pin: ${board.querySelector("h1").textContent}`;
let pinnedKey = loadPin();

function loadPin() {
  try {
    return localStorage.getItem(pinName);
  } catch {
    return null; // the browser forbids storage
  }
}

function savePin() {
  try {
    if (pinnedKey === null) {
      localStorage.removeItem(pinName);
    } else {
      localStorage.setItem(pinName, pinnedKey);
    }
  } catch {
    // Without storage, the pin lasts until the page is reloaded.
  }
}

function showPin() {
  for (const card of board.querySelectorAll(".card")) {
    const isPinned = card.dataset.key === pinnedKey;
    card.classList.toggle("pinned", isPinned);
    card.querySelector("button").setAttribute("aria-pressed", isPinned);
  }
  const isMyTurn = board.querySelector(".card.pinned.up") !== null;
  document.body.classList.toggle("my-turn", isMyTurn);
  const partyName = board.querySelector("h1").textContent;
  document.title = isMyTurn ? `Your turn: ${partyName}` : partyName;
}

function togglePin(event) {
  const button = event.target.closest(".card button");
  if (button === null) {
    return;
  }
  const key = button.closest(".card").dataset.key;
  if (key === pinnedKey) {
    pinnedKey = null;
  } else {
    pinnedKey = key;
    scrollTo(0, 0);
  }
  savePin();
  showPin();
}

// Marking what changed

const marks = new Map(); // by `data-watch`, so that a mark outlasts the next board

function watchedElements() {
  const elements = new Map();
  for (const element of board.querySelectorAll("[data-watch]")) {
    elements.set(element.dataset.watch, element);
  }
  return elements;
}

// Return how far a pool has moved, such as "+3", or "" for anything else.
function difference(before, after) {
  const change = Number(after.dataset.amount) - Number(before?.dataset.amount);
  if (change > 0) {
    return `+${change}`;
  }
  if (change < 0) {
    return `\u2212${-change}`;
  }
  return "";
}

function markChanges(earlierElements) {
  for (const [name, element] of watchedElements()) {
    const before = earlierElements.get(name);
    if (before?.textContent !== element.textContent) {
      clearTimeout(marks.get(name)?.timer);
      const timer = setTimeout(removeMark, MARK_MS, name);
      marks.set(name, { timer, difference: difference(before, element) });
    }
    if (marks.has(name)) {
      element.dataset.changed = marks.get(name).difference;
    }
  }
}

function removeMark(name) {
  marks.delete(name);
  watchedElements().get(name)?.removeAttribute("data-changed");
}

// Drawing

let textSize = LARGEST_TEXT;

// Shrink the text until the board fits, since nobody scrolls a television.
// Only the style for wide screens uses the size.
function shrinkToFit() {
  const root = document.documentElement;
  while (true) {
    root.style.setProperty("--fitted-size", `${textSize / 20}vw`);
    if (textSize === SMALLEST_TEXT || root.scrollHeight <= root.clientHeight) {
      return;
    }
    textSize -= 1;
  }
}

function fitAfresh() {
  textSize = LARGEST_TEXT;
  shrinkToFit();
}

function countListed() {
  return board.querySelectorAll(".card, .order li").length;
}

function showBoard(html) {
  const earlierElements = watchedElements();
  const earlierCount = countListed();
  const focusedKey = document.activeElement.closest(".card")?.dataset.key;
  board.innerHTML = html;
  markChanges(earlierElements);
  showPin();
  if (countListed() === earlierCount) {
    shrinkToFit(); // text that also grew would jump about from turn to turn
  } else {
    fitAfresh();
  }
  for (const card of board.querySelectorAll(".card")) {
    if (card.dataset.key === focusedKey) {
      card.querySelector("button").focus({ preventScroll: true });
    }
  }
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
    staleNotice.hidden = true;
    showBoard(event.data);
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
addEventListener("resize", fitAfresh);
showPin();
fitAfresh();
if ("live" in document.body.dataset) {
  document.addEventListener("visibilitychange", followWhileVisible);
  setInterval(checkSilence, RETRY_MS);
  followWhileVisible();
}
