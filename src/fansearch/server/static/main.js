// Starts the page, and runs each search.

import { isSame, keepSearch, searchInUrl } from "./address.js";
import { showAnswer } from "./answer.js";
import { Unauthorised, call, keepToken, snapshots } from "./api.js";
import { startDemo } from "./demo.js";
import { $ } from "./dom.js";
import { fillForm, form, listProviders, readForm } from "./form.js";
import { showFailure, showNotice } from "./notice.js";
import { clearProblem, showProblem } from "./problem.js";
import { followHistory } from "./reader.js";
import { showReply } from "./reply.js";
import { showStandby, showTimeline } from "./timeline.js";

const PENDING = { status: "late", reason: "pending" };
let providers = [];
let running = new AbortController();
let shown = {};

async function start() {
  const linked = location.hash;
  const { demo } = await call("healthz");
  $("#demo-note").hidden = !demo;
  providers = (await call("v1/providers")).filter((provider) => provider.on);
  const names = providers.map((provider) => provider.name);
  $("#sign-in").hidden = true;
  if ($("#found").hidden) showStandby(providers);
  listProviders(names);
  if (demo) await startDemo(names, showError);
  if (linked) restore();
  followHistory();
}

/** Only a search made in this tab runs again by itself: a stranger's link must not spend money. */
function restore() {
  shown = searchInUrl();
  fillForm(shown);
  if (history.state?.ours) return run(shown);
  running.abort();
  document.title = "fansearch";
  reset(shown.query ? "linked" : "welcome");
}

/** Empties the page, but for the part with this id. */
function reset(id) {
  for (const part of [$("#linked"), $("#welcome"), $("#found")]) part.hidden = part.id !== id;
  clearProblem();
  showNotice();
  if (id === "found") return;
  showAnswer(null);
  showStandby(providers);
}

async function run({ task, max_tokens, ...search }) {
  running.abort();
  const { signal } = (running = new AbortController());
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  const waiting = Object.fromEntries(providers.map(({ name }) => [name, PENDING]));
  let latest = { providers: waiting, [task ? "sources" : "results"]: [] };
  const ticking = setInterval(() => showTimeline(latest.providers, elapsed()), 50);
  const asked = { query: "", ...search };
  const replies = task
    ? research({ ...asked, max_tokens }, signal)
    : snapshots({ ...asked, explain: true, bibtex: true }, signal);
  document.title = `${asked.query} · fansearch`;
  try {
    reset("found");
    showReply(latest, 0);
    for await (latest of replies) if (!signal.aborted) showReply(latest, elapsed());
  } catch (error) {
    if (signal.aborted) return;
    reset();
    showError(error);
  } finally {
    clearInterval(ticking);
  }
}

async function* research(search, signal) {
  yield { ...(await call("page/research", search, { signal })), done: true };
}

function showError(error) {
  if (error instanceof Unauthorised) askForToken(error.message);
  else if (!showProblem(error.message)) showFailure("That did not work", error.message);
}

function askForToken(refusal) {
  if (refusal) Object.assign($("#sign-in-note"), { textContent: refusal, className: "bad" });
  $("#sign-in").hidden = false;
  $("#sign-in").token.select();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if ($("#linked").contains(event.submitter)) $("#submit").focus(); // that button is about to go
  shown = readForm();
  keepSearch(shown);
  run(shown);
});

$("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  $("#sign-in-note").textContent = "";
  keepToken(event.target.token.value);
  start().then(() => form.query.focus(), showError);
});

addEventListener("popstate", () => {
  if (!isSame(shown, searchInUrl())) restore();
  followHistory();
});

start().catch(showError);
