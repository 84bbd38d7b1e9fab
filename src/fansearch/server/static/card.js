// What a row and a research source both show: the title, the address and the facts.

import { el, flag, link, plural, span, words } from "./dom.js";
import { openReader } from "./reader.js";

const NOTICES = ["retracted", "partly_retracted", "withdrawn", "expression_of_concern"];

export function about(row) {
  return el(
    "div",
    { className: "about" },
    el("h3", { dir: "auto" }, link(row.url, row.title || row.url)),
    el("p", { className: "url", title: row.url }, row.url.replace(/^https?:\/\/(www\.)?/, "")),
    row.snippet && el("p", { className: "snippet", dir: "auto" }, row.snippet),
    el("p", { className: "facts" }, flags(row), facts(row)),
  );
}

export const readButton = (row) =>
  el("button", { type: "button", className: "read", onclick: () => openReader(row) }, "Read");

const flags = (row) => [
  ...NOTICES.map((name) => row[name] && flag(words(name), "bad")),
  row.read === false && flag("not read: this is a provider's text"),
  row.snippet_generated && flag("summary written by a model"),
  row.undated && flag("undated"),
  row.unresolved && flag("unresolved redirect"),
];

function facts(row) {
  const authors = row.authors ?? [];
  const texts = [
    row.published?.slice(0, 10),
    authors.slice(0, 3).join(", ") + (authors.length > 3 ? " et al." : ""),
    row.venue,
    row.citations && plural(row.citations, "citation"),
    row.doi && `DOI ${row.doi}`,
    row.note,
  ];
  return [...texts.map((text) => text && span("", text)), row.pdf_url && link(row.pdf_url, "PDF")];
}
