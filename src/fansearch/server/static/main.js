// Starts the page, and runs each search.

import { showAnswer } from "./answer.js";
import { Unauthorised, call, keepToken, snapshots } from "./api.js";
import { startDemo } from "./demo.js";
import { $, duration, el, plural } from "./dom.js";
import { fillForm, form, listProviders, readForm, searchInUrl } from "./form.js";
import { showRows } from "./rows.js";
import { hasAnswered, isLeftOut, showStandby, showTimeline } from "./timeline.js";

const PENDING = { status: "late", reason: "pending" };
const OUTAGE =
  "This is an outage, not a sign that nothing exists, and any rows are incomplete. " +
  "The timeline says what went wrong.";
let providers = [];
let running = new AbortController();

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
}

/** Only a search made in this tab runs again by itself: a stranger's link must not spend money. */
function restore() {
  const search = searchInUrl();
  fillForm(search);
  if (history.state?.ours) return run(search);
  running.abort();
  reset();
}

function reset() {
  $("#found").hidden = true;
  $("#welcome").hidden = false;
  showNotice();
  showAnswer(null);
  showStandby(providers);
}

async function run(search) {
  running.abort();
  const { signal } = (running = new AbortController());
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  const waiting = Object.fromEntries(providers.map(({ name }) => [name, PENDING]));
  let latest = { results: [], providers: waiting };
  const ticking = setInterval(() => showTimeline(latest.providers, elapsed()), 50);
  document.title = `${search.query} · fansearch`;
  try {
    show(latest, 0);
    for await (latest of snapshots({ ...search, explain: true }, signal)) {
      if (!signal.aborted) show(latest, elapsed());
    }
  } catch (error) {
    if (signal.aborted) return;
    reset();
    $("#welcome").hidden = true;
    showError(error);
  } finally {
    clearInterval(ticking);
  }
}

function show({ done, notice, markdown, ...reply }, elapsed) {
  const asked = Object.values(reply.providers).filter((outcome) => !isLeftOut(outcome));
  const heard = `${asked.filter(hasAnswered).length} of ${plural(asked.length, "provider")}`;
  const rows = plural(reply.results.length, "row");
  $("#welcome").hidden = true;
  $("#found").hidden = false;
  $("#found").setAttribute("aria-busy", !done);
  $("#summary").textContent = done
    ? `${rows} · ${heard} answered · ${duration(elapsed)}`
    : `Searching: ${heard} so far`;
  $("#rows").dataset.empty = done ? "No rows." : "";
  $("#markdown").textContent = markdown ?? "";
  $("#json").textContent = done ? JSON.stringify(reply, null, 2) : "";
  if (notice?.startsWith("SEARCH UNAVAILABLE")) showNotice("bad", "Search is unavailable", OUTAGE);
  else showNotice("warning", "", notice);
  showRows(reply.results);
  showAnswer(reply.answer);
  showTimeline(reply.providers, elapsed);
}

function showNotice(tone, title, text) {
  $("#notice").className = tone ?? "";
  $("#notice").replaceChildren(el("p", {}, title && el("b", {}, `${title}. `), text));
  $("#notice").hidden = !text;
}

function showError(error) {
  if (!(error instanceof Unauthorised)) return showNotice("bad", "That did not work", error.message);
  if (error.message) $("#sign-in-note").textContent = error.message;
  $("#sign-in").hidden = false;
  $("#sign-in").token.select();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const search = readForm();
  const hash = `#${new URLSearchParams(search)}`;
  history[hash === location.hash ? "replaceState" : "pushState"]({ ours: true }, "", hash);
  run({ query: "", ...search });
});

form.addEventListener("change", ({ target }) => {
  if (form.query.value && target.matches("[type=radio], #asked *, select")) form.requestSubmit();
});

$("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  keepToken(event.target.token.value);
  start().then(() => form.query.focus(), showError);
});

$("#views").addEventListener("change", ({ target }) => {
  for (const view of document.querySelectorAll("[data-view]")) {
    view.hidden = view.dataset.view !== target.value;
  }
});

addEventListener("popstate", restore);
start().catch(showError);
