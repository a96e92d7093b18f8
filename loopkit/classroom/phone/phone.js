"use strict";

const RETRY_MS = 1500;
const HOLD_MS = 25000; // The server answers within 20 seconds, even with no news.
const SEND_MS = 5000;
const MOST_UNFOLDED_LINES = 15;

const element = (id) => document.getElementById(id);
const pause = () => new Promise((resume) => setTimeout(resume, RETRY_MS * (0.5 + Math.random())));
const letter = (option) => String.fromCharCode(65 + option);
const say = (words) => (element("status").textContent = words);

let state = null; // what the server last said
let unsent = null; // a ballot that the server has yet to confirm
let drawnQuestion = "";
let isSending = false;
let following = new AbortController();

async function request(path, body, controller = new AbortController()) {
  const timer = setTimeout(() => controller.abort(), body ? SEND_MS : HOLD_MS);
  try {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const response = await fetch(path, { ...options, signal: controller.signal });
    return { status: response.status, data: await response.json() };
  } catch {
    return { status: 0, data: { error: "No connection. Trying again." } };
  } finally {
    clearTimeout(timer);
  }
}

// Backticks mark code. All of it goes in as text, never as markup.
function write(target, text) {
  const parts = text.split(/`([^`]+)`/);
  const asCode = (part) => Object.assign(document.createElement("code"), { textContent: part });
  target.replaceChildren(...parts.map((part, place) => (place % 2 ? asCode(part) : part)));
}

// A line that wraps continues to the right of its own indentation.
function writeCode(target, code) {
  const lines = code.split("\n").map((line) => {
    const span = Object.assign(document.createElement("span"), { textContent: line });
    span.style.setProperty("--indent", `${line.search(/\S|$/) + 2}ch`);
    return span;
  });
  target.replaceChildren(...lines);
  target.hidden = !code;
}

function drawQuestion({ text, options, code, earlier_code }) {
  writeCode(element("earlier-code"), earlier_code);
  writeCode(element("block"), code);
  element("earlier").hidden = !earlier_code;
  element("earlier").open = earlier_code.split("\n").length <= MOST_UNFOLDED_LINES;
  write(element("question"), text);
  const rows = options.map((label, option) => {
    const row = element("option").content.cloneNode(true);
    row.querySelector("input").value = option;
    row.querySelector("b").textContent = letter(option);
    write(row.querySelector("span"), label);
    return row;
  });
  element("options").replaceChildren(...rows);
  scrollTo(0, 0);
}

function statusText(mine) {
  if (state.phase === "open") {
    if (unsent) return "Sending your vote.";
    if (!mine) return "Pick an option.";
    if (mine.round < state.round) return `Your vote from round 1, ${letter(mine.option)}, still counts. Tap it again, or change it.`;
    const next = mine.confidence ? "You can change it until the round closes." : "How sure are you?";
    return `✓ Counted: ${letter(mine.option)}. ${next}`;
  }
  const yours = mine ? `You voted ${letter(mine.option)}.` : "No vote of yours was counted.";
  if (state.phase === "closed") {
    return `${yours} ${state.round === 1 ? "Convince a neighbour." : "Watch the projector."}`;
  }
  if (state.happened === null) return "No option fits what the code did.";
  const sign = !mine ? "" : mine.option === state.happened ? "✓ " : "✗ ";
  return `${sign}${yours} It was ${letter(state.happened)}.`;
}

function draw() {
  element("ballot").hidden = state.phase === "waiting";
  if (state.phase === "waiting") {
    element("stage").textContent = "The Loop by Hand";
    return say("You have joined. The next question will appear here.");
  }
  if (drawnQuestion !== JSON.stringify(state.question)) drawQuestion(state.question);
  drawnQuestion = JSON.stringify(state.question);
  const isOpen = state.phase === "open";
  const isRevealed = state.phase === "revealed";
  const { round } = state;
  const mine = (isOpen && unsent?.key === state.key && unsent.round === round && unsent) || state.vote;
  element("stage").textContent = isRevealed ? "Revealed" : `Round ${round} is ${state.phase}`;
  element("confidence").hidden = !isOpen || !mine;
  for (const input of element("ballot").querySelectorAll("input")) {
    input.disabled = !isOpen;
    input.checked = Number(input.value) === mine?.[input.name];
    input.parentNode.classList.toggle("chosen", input.checked);
  }
  [...element("options").children].forEach((row, option) => {
    row.classList.toggle("happened", option === state.happened);
    row.querySelector("em").textContent = option === state.happened ? "✓ happened" : "";
  });
  say(statusText(mine));
}

// One at a time, so that an earlier choice never overtakes a later one.
async function send() {
  isSending = true;
  while (unsent) {
    const ballot = unsent;
    const { status, data } = await request("/vote", ballot);
    if (status === 0 || status === 429) {
      say(`Not counted yet. ${data.error}`);
      await pause();
      continue;
    }
    if (unsent === ballot) unsent = null;
    if (status === 200 && data.revision >= state.revision) state = data;
    draw();
  }
  isSending = false;
}

// On a click and not a change, since tapping the same option again is a vote in round 2.
element("ballot").onclick = ({ target }) => {
  if (target.type !== "radio") return;
  const chosen = new FormData(element("ballot"));
  const confidence = Number(chosen.get("confidence")) || null;
  unsent = { key: state.key, round: state.round, option: Number(chosen.get("option")), confidence };
  draw();
  if (!isSending) send();
};

function typedCode() {
  element("ballot").hidden = true;
  element("join").hidden = false;
  return new Promise((resolve) => {
    // A QR link that opens in this tab changes only the address's fragment.
    onhashchange = () => resolve(location.hash.slice(1));
    element("join").onsubmit = (event) => {
      event.preventDefault();
      resolve(element("code").value.trim());
    };
  });
}

// The code stays in the address, so the phone rejoins by itself when the class is reset.
async function join() {
  let code = location.hash.slice(1) || (await typedCode());
  for (;;) {
    const { status, data } = await request("/join", { code });
    if (status === 200) break;
    say(data.error);
    if (status === 0) await pause();
    else code = await typedCode();
  }
  history.replaceState(null, "", `#${code}`);
  element("join").hidden = true;
}

async function follow() {
  let seen = "";
  let hasJustJoined = false;
  for (;;) {
    following = new AbortController();
    const { status, data } = await request(`/state?seen=${seen}`, null, following);
    seen = status === 200 ? data.revision : "";
    if (status === 200) {
      state = data;
      draw();
    } else if (status === 401) {
      if (hasJustJoined) return say("Allow cookies for this page, then reload it.");
      await join();
    } else if (!following.signal.aborted) {
      say(data.error);
      await pause();
    }
    hasJustJoined = status === 401;
  }
}

// A phone that slept may be waiting on a dead connection.
document.addEventListener("visibilitychange", () => document.hidden || following.abort());
addEventListener("online", () => following.abort());
follow();
