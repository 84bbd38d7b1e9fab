// A row's page as the agent would read it.

import { call } from "./api.js";
import { $ } from "./dom.js";

const dialog = $("#reader");
const text = $("#reader pre");
const readOn = $("#read-on");
let reading = new AbortController();

export function openReader(row) {
  $("#reader-title").textContent = row.title;
  text.textContent = "";
  dialog.showModal();
  reading = new AbortController();
  read(row.url, 0, reading.signal);
}

async function read(url, offset, signal) {
  readOn.hidden = true;
  text.setAttribute("aria-busy", true);
  const page = await call("v1/read", { url, offset, max_tokens: 4000 }, { signal }).catch(
    (error) => ({ error: error.message }),
  );
  if (signal.aborted) return;
  text.setAttribute("aria-busy", false);
  text.append(page.success ? `${page.content}\n\n` : `Could not be read: ${page.error}`);
  readOn.hidden = !page.next_offset;
  readOn.onclick = () => read(url, page.next_offset, signal);
}

dialog.addEventListener("close", () => reading.abort());
