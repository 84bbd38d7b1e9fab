// What research gives: each source with its passages, and then those that could not be read.

import { about, readButton } from "./card.js";
import { $, el } from "./dom.js";

export function showSources(sources, failed) {
  $("#sources").replaceChildren(...sources.map(withPassages), ...failed.map(unread));
}

function withPassages(source) {
  const passages = source.passages.map((text) => el("blockquote", { dir: "auto" }, text));
  return el("li", { className: "card" }, about(source), readButton(source), passages);
}

const unread = ({ url, error }) =>
  el("li", { className: "card unread" }, about({ url, title: "Not read", snippet: error }));
