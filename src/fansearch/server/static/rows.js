// The rows: what each is, who found it, and how its score came about.

import { about, readButton } from "./card.js";
import { $, el, span, styled, tinted, words } from "./dom.js";

const PARTS = {
  votes: "the providers' votes, added up",
  overlap: "has the query's words, best in the title",
  resemblance: "its title is like those of the leading rows",
  pdf: "has a PDF",
  citations: "is well cited",
  freshness: "is recent news",
  loose: "a paper index found it without some of the query's words",
  named: "was asked for by its identifier",
  minor: "is a figure, a dataset or the like, so it goes below papers",
  retracted: "was retracted or withdrawn, so it goes last",
  off_topic: "seems to answer another question, so it goes below the rest",
  undated: "has no date, so it goes below rows that meet the date filter",
};

const figure = (number) => (number >= 100 ? number.toFixed(0) : number.toFixed(2));

/** Keeps each row's element, and with it the focus and any open explanation. */
export function showRows(rows) {
  const list = $("#rows");
  const shown = new Map([...list.children].map((item) => [item.dataset.id, item]));
  const focused = document.activeElement;
  const items = rows.map((row) => fill(shown.get(row.id) ?? blank(row), row, rows[0].score));
  items.forEach((item, place) => {
    if (list.children[place] !== item) list.insertBefore(item, list.children[place] ?? null);
  });
  while (list.children.length > items.length) list.lastChild.remove();
  if (list.contains(focused)) focused.focus({ preventScroll: true });
}

function blank(row) {
  const item = el(
    "li",
    { className: "card" },
    about(row),
    readButton(row),
    el("details", {}, el("summary", {}), el("div", { className: "why" })),
  );
  item.dataset.id = row.id;
  return item;
}

function fill(item, row, best) {
  const { parts, providers } = row.explain;
  const [old, latest] = [item.querySelector(".about"), about(row)];
  if (old.textContent !== latest.textContent) {
    old.replaceWith(latest);
    item.querySelector(".read").replaceWith(readButton(row));
  }
  const finder = ([name, { rank }]) => tinted(span("chip", name, el("b", {}, `#${rank}`)), name);
  item.querySelector("summary").replaceChildren(
    span("finders", Object.entries(providers).map(finder)),
    span("score", meter(row, best), el("b", {}, figure(row.score)), span("opener", "Why")),
  );
  item.querySelector(".why").replaceChildren(ballots(providers), product(parts, row.score));
  return item;
}

/** As long as the row's share of the best score, and split by whose votes made it. */
function meter({ score, explain }, best) {
  const share = ([name, { vote }]) => tinted(styled(span(""), { "--share": vote * 1000 }), name);
  const filled = span("filled", Object.entries(explain.providers).map(share));
  return span("meter", styled(filled, { "--length": score / (best || 1) }));
}

function table(heads, lines) {
  const line = ([head, ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", {}, cell)));
  const head = el("tr", {}, heads.map((text) => el("th", { scope: "col" }, text)));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, lines.map(line)));
}

function ballots(providers) {
  const line = ([name, { rank, weight, fit, vote }]) => [
    tinted(span("provider", name), name),
    `#${rank}`,
    ...[weight, fit, vote].map(figure),
  ];
  const note = "A vote grows with the provider's weight and with how well its whole list fits the " +
    "query, and falls with rank.";
  const lines = Object.entries(providers).map(line);
  return el("div", {}, table(["Found by", "Rank", "Weight", "Fit", "Vote"], lines), el("small", {}, note));
}

function product(parts, score) {
  const line = ([name, factor], place) => [
    span("", words(name), el("small", {}, PARTS[name])),
    `${place ? "× " : ""}${figure(factor)}`,
  ];
  const lines = [...Object.entries(parts).map(line), ["score", el("b", {}, `= ${figure(score)}`)]];
  return table(["Part", "Factor"], lines);
}
