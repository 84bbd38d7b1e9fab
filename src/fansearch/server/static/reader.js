// A row's page as the agent would read it. It is a step in the history, so that Back closes it.

import { call } from "./api.js";
import { $, el, span, styled } from "./dom.js";
import { facts } from "./facts.js";

const dialog = $("#reader");
const text = $("#reader-text");
const status = $("#reader-status");
const readOn = $("#read-on");
let reading = new AbortController();

export function openReader({ url, title }) {
  history.pushState({ ...history.state, reading: { url, title } }, "");
  followHistory();
}

/** Opens or closes the reader, as the present step of the history says. */
export function followHistory() {
  const row = history.state?.reading;
  if (!row) return dialog.close();
  $("#reader-title").textContent = row.title;
  dialog.showModal();
  begin({ url: row.url });
}

function begin(asked) {
  text.replaceChildren();
  $("#reader-about").replaceChildren();
  readOn.hidden = true;
  $("#reader-body").focus();
  read(asked);
}

async function read(asked) {
  reading.abort();
  const { signal } = (reading = new AbortController());
  status.className = "";
  status.textContent = "Reading…";
  const page = await call("v1/read", { ...asked, max_tokens: 4000 }, { signal }).catch(
    (error) => ({ error: error.message }),
  );
  if (signal.aborted) return;
  if (!page.success) {
    status.className = "bad";
    status.textContent = `Not read. ${page.error}`;
    return offer("Try again", asked);
  }
  status.textContent = "";
  if (!text.firstChild) describe(page, asked);
  const part = el("pre", { tabIndex: -1, dir: "auto" }, page.content);
  text.append(part);
  part.focus({ preventScroll: true });
  if (part.previousSibling) part.scrollIntoView();
  offer("Read on", page.next_offset && { ...asked, offset: page.next_offset });
}

function offer(label, asked) {
  readOn.textContent = label;
  readOn.hidden = !asked;
  readOn.onclick = () => read(asked);
}

function describe(page, asked) {
  const url = page.section ? asked.url.split("#")[0] : asked.url;
  const jump = (label, offset) =>
    el("button", { type: "button", onclick: () => begin({ url, offset }) }, label);
  const entry = ({ heading, level, offset }) =>
    styled(el("li", {}, jump(heading, offset)), { "--level": level });
  const whole = (page.section || asked.offset) && jump("Whole page", 0);
  $("#reader-about").append(facts(page, whole));
  if (!page.outline?.length) return;
  const summary = el("summary", {}, span("opener", "Contents"));
  $("#reader-about").append(el("details", {}, summary, el("ul", {}, page.outline.map(entry))));
}

dialog.addEventListener("close", () => {
  if (dialog.open) return; // it was opened again before this event came
  reading.abort();
  if (history.state?.reading) history.back();
});
