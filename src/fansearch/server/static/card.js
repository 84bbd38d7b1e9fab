// What a row and a research source both show: the title, the address and the facts.

import { el, link } from "./dom.js";
import { facts } from "./facts.js";
import { openReader } from "./reader.js";

export function about(row) {
  return el(
    "div",
    { className: "about" },
    el("h3", { dir: "auto" }, link(row.url, row.title || row.url)),
    el("p", { className: "url", title: row.url }, row.url.replace(/^https?:\/\/(www\.)?/, "")),
    row.snippet && el("p", { className: "snippet", dir: "auto" }, row.snippet),
    facts(row),
  );
}

export const readButton = (row) =>
  el("button", { type: "button", className: "read", onclick: () => openReader(row) }, "Read");
