// The search form, to and from the arguments of a search.

import { $, el, tinted } from "./dom.js";

export const form = $("#search");
const filters = $("#filters");
const fields = (within) => [...within.querySelectorAll("[name]")];
const boxes = () => [...$("#asked").querySelectorAll("input")];

export function listProviders(names) {
  const box = (value) => el("input", { type: "checkbox", value, checked: true });
  const choice = (name) => tinted(el("label", { className: "check" }, box(name), name), name);
  $("#asked div").replaceChildren(...names.map(choice));
}

export function readForm() {
  const search = Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));
  const excluded = boxes().filter((box) => !box.checked).map((box) => box.value);
  return excluded.length ? { ...search, exclude_providers: excluded.join(",") } : search;
}

export function fillForm(search) {
  for (const field of fields(form)) {
    const value = search[field.name] ?? "";
    if (field.type === "radio") field.checked = field.value === value;
    else if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
  }
  const excluded = (search.exclude_providers ?? "").split(",");
  for (const box of boxes()) box.checked = !excluded.includes(box.value);
  updateLabels();
}

export function showFilters(shown) {
  filters.hidden = !shown;
  $("#toggle-filters").setAttribute("aria-expanded", shown);
}

function updateLabels() {
  $("#submit").textContent = form.task.value ? "Research" : "Search";
  const set = fields(filters).filter((field) => field.value.trim());
  $("#filter-count").textContent = set.length + boxes().filter((box) => !box.checked).length || "";
}

form.addEventListener("input", updateLabels);

$("#toggle-filters").addEventListener("click", () => showFilters(filters.hidden));

form.addEventListener("change", ({ target }) => {
  if (form.query.value && target.matches("[type=radio], #asked *, select")) form.requestSubmit();
});

$("#clear-filters").addEventListener("click", () => {
  const { query, task, vertical, mode, fresh } = readForm();
  fillForm({ query, task, vertical, mode, fresh });
  if (query) form.requestSubmit();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=radio], [type=checkbox]), dialog *")) return;
  event.preventDefault();
  form.query.focus();
  form.query.select();
});
