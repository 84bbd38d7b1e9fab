// What research gives: each source with its passages, and then those that could not be read.

import { about, readButton } from "./card.js";
import { $, el } from "./dom.js";

export function showSources(sources, failed) {
  // A page that failed is among the sources too where a provider gave some of its text.
  const withError = (source) => ({ ...failed.find(({ url }) => url === source.url), ...source });
  const others = failed.filter(({ url }) => !sources.some((source) => source.url === url));
  $("#sources").replaceChildren(...sources.map(withError).map(withPassages), ...others.map(unread));
}

function withPassages(source) {
  const passages = source.passages.map((text) => el("blockquote", { dir: "auto" }, text));
  return el("li", { className: "card" }, about(source), readButton(source), passages);
}

const unread = ({ url, error }) =>
  el("li", { className: "card unread" }, about({ url, title: "Not read", error }));
