// The one message above the results.

import { $, el } from "./dom.js";

const notice = $("#notice");

// The server's notice is worded for a model. These two are worded again for a person.
const GRAVE = {
  "SEARCH UNAVAILABLE": [
    "This is an outage",
    "It does not mean that nothing exists, and any rows are incomplete. See Providers for the cause.",
  ],
  "NOT SEARCHED": ["No chosen provider can serve this", "Choose others, or change the filters."],
};
const UNMATCHED = "No passage shares the question's words, so these are the sources' openings.";

export function showNotice(text = "", { matched } = {}) {
  const grave = Object.keys(GRAVE).find((start) => text.startsWith(start));
  if (grave) return showFailure(...GRAVE[grave]);
  show("", [withoutCodes(text), matched === false && UNMATCHED].filter(Boolean).join(" "));
}

/** The providers' and rows' own lines say the same in words. */
const withoutCodes = (text) =>
  text
    .replace(/No answer from [^.]*/, (sentence) => sentence.replace(/ \(.*?\)/g, "").replaceAll(";", ","))
    .replace(/[A-Z][A-Z ]+: \w{10}(, \w{10})*\./g, "") // RETRACTED, and the rows' ids
    .trim();

export function showFailure(title, text) {
  show("bad", el("b", {}, `${title}. `), text);
  notice.scrollIntoView({ block: "nearest" });
}

function show(className, ...parts) {
  notice.className = className;
  notice.replaceChildren(...parts);
  notice.hidden = !notice.textContent;
}
