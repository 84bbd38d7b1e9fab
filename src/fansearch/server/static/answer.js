// Gemini's summary, with the search suggestions that Google asks to have shown beside it.

import { $, isWebUrl } from "./dom.js";

const frame = $("#answer iframe");
let suggestions = "";

export function showAnswer(answer) {
  $("#answer").hidden = !answer;
  $("#answer p").textContent = answer?.text ?? "";
  const latest = answer?.search_suggestions ?? "";
  frame.hidden = !latest;
  if (latest === suggestions) return;
  suggestions = latest;
  fillFrame();
}

/** The frame's sandbox runs no script, and its policy loads nothing. */
function fillFrame() {
  const inner = frame.contentDocument;
  if (!inner?.URL.endsWith("/frame.html") || !inner.body) return;
  inner.body.innerHTML = suggestions;
  for (const element of inner.body.querySelectorAll("link, meta, iframe, template")) element.remove();
  for (const anchor of inner.querySelectorAll("a, area")) {
    if (isWebUrl(anchor.href)) Object.assign(anchor, { target: "_blank", rel: "noreferrer" });
    else anchor.replaceWith(anchor.textContent);
  }
}

frame.addEventListener("load", fillFrame);
