// How long each provider took, and what came of it.

import { $, duration, el, plural, span, styled, tinted, words } from "./dom.js";

const HANDLING = { native: "applied by it", enforced: "enforced here", not_honoured: "not honoured" };
const REASONS = { not_needed: "not waited for", no_search: "cited nothing", slow: "too slow" };

export const hasAnswered = ({ status }) => status === "ok" || status === "empty";
export const isLeftOut = ({ status, reason }) => status === "skipped" || reason === "not_needed";
export const isPending = ({ reason }) => reason === "pending";

/** `elapsed` is how far the bars of those still working have come. */
export function showTimeline(outcomes, elapsed) {
  const seconds = (outcome) => (isPending(outcome) ? elapsed : outcome.seconds);
  const longest = Math.max(0, ...Object.values(outcomes).map(seconds));
  const scale = [0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 45].find((step) => step >= longest) ?? longest;
  const lanes = Object.entries(outcomes).map(([name, it]) => lane(name, it, seconds(it), scale));
  $("#scale").textContent = longest ? `0 to ${duration(scale)}` : "";
  $("#timeline").replaceChildren(...lanes);
  $("#providers").hidden = false;
}

/** Before any search: who is on, and who is already known to be in trouble. */
export function showStandby(providers) {
  const standby = ({ name, breaker, paused }) => {
    const trouble = paused ? "paused" : breaker !== "closed" && "circuit_open";
    return [name, { status: trouble || "on", detail: paused, seconds: 0 }];
  };
  showTimeline(Object.fromEntries(providers.map(standby)), 0);
}

$("#to-timeline").addEventListener("click", () => $("#providers").focus());

function lane(name, outcome, seconds, scale) {
  const filters = Object.entries(outcome.filters ?? {});
  const notes = [
    !isPending(outcome) && outcome.reason !== "excluded" && outcome.detail,
    outcome.caveat,
    filters.map(([kind, how]) => `${words(kind)}: ${HANDLING[how]}`).join("; "),
    outcome.dropped && `${plural(outcome.dropped, "row")} dropped for breaking a filter`,
  ];
  const item = el(
    "li",
    { className: tone(outcome) },
    span("provider", name),
    span("status", label(outcome)),
    span("time", outcome.cached ? "cached" : seconds > 0 && duration(seconds)),
    span("track", styled(span("bar"), { "--length": seconds / scale })),
    notes.map((note) => note && el("small", {}, note)),
  );
  item.dataset.provider = name;
  return tinted(item, name);
}

function tone(outcome) {
  if (isPending(outcome)) return "pending";
  if (hasAnswered(outcome)) return outcome.reason ? "doubtful" : "answered";
  if (isLeftOut(outcome)) return "idle";
  return { on: "idle", late: "doubtful" }[outcome.status] ?? "failed";
}

function label(outcome) {
  const { status, reason, count } = outcome;
  if (isPending(outcome)) return "working";
  if (reason in REASONS) return REASONS[reason];
  if (status === "error" && reason) return words(reason);
  const what = hasAnswered(outcome) ? plural(count, "row") : words(status);
  return reason && !status.startsWith(reason) ? `${what}: ${words(reason)}` : what;
}
