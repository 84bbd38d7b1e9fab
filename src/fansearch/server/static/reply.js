// A search's or research's reply, whole or so far.

import { showAnswer } from "./answer.js";
import { $, duration, plural } from "./dom.js";
import { showNotice } from "./notice.js";
import { showRows } from "./rows.js";
import { showSources } from "./sources.js";
import { hasAnswered, isLeftOut, showTimeline } from "./timeline.js";
import { showView } from "./views.js";

export function showReply({ done, notice, markdown, bibtex, ...reply }, elapsed) {
  $("#found").setAttribute("aria-busy", !done);
  $("#summary").textContent = summary(reply, done, elapsed);
  $("#list-name").textContent = reply.sources ? "Sources" : "Rows";
  $("#markdown").textContent = markdown ?? "";
  $("#json").textContent = done ? JSON.stringify(reply, null, 2) : "";
  $("#bibtex").textContent = bibtex ?? "";
  $("#has-papers").disabled = !reply.results?.some((row) => row.authors || row.doi);
  $("#copy").disabled = !done;
  showView();
  showRows(reply.results ?? []);
  showSources(reply.sources ?? [], reply.failed ?? []);
  showAnswer(reply.answer);
  showTimeline(reply.providers, elapsed);
  showNotice(notice, reply);
}

function summary({ providers, results, sources }, done, elapsed) {
  const asked = Object.values(providers).filter((outcome) => !isLeftOut(outcome));
  const heard = `${asked.filter(hasAnswered).length} of ${plural(asked.length, "provider")}`;
  if (!done) return sources ? "Searching and reading…" : `Searching: ${heard} so far`;
  const found = sources ? plural(sources.length, "source") : plural(results.length, "row");
  return asked.length ? `${found} · ${heard} answered · ${duration(elapsed)}` : found;
}
