// The search form, as arguments for the API and as the part of the URL after #, which no log sees.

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
  countFilters();
}

export const searchInUrl = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function countFilters() {
  const set = fields(filters).filter((field) => field.value.trim());
  $("#filter-count").textContent = set.length + boxes().filter((box) => !box.checked).length || "";
}

form.addEventListener("input", countFilters);

$("#toggle-filters").addEventListener("click", ({ currentTarget }) => {
  filters.hidden = !filters.hidden;
  currentTarget.setAttribute("aria-expanded", !filters.hidden);
});

$("#clear-filters").addEventListener("click", () => {
  const { query, vertical, mode, fresh } = readForm();
  fillForm({ query, vertical, mode, fresh });
  if (query) form.requestSubmit();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=radio], [type=checkbox])")) return;
  event.preventDefault();
  form.query.focus();
  form.query.select();
});
