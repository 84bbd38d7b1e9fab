// The ways to see a reply, and copying those that are text.

import { inUrl, keepView } from "./address.js";
import { $ } from "./dom.js";

const copy = $("#copy");

export function showView() {
  const choices = [...$("#views").elements].filter((choice) => !choice.disabled);
  const chosen = choices.find((choice) => choice.value === inUrl().view) ?? choices[0];
  chosen.checked = true;
  for (const view of document.querySelectorAll("[data-view]")) {
    view.hidden = view.dataset.view !== chosen.value;
  }
  copy.hidden = !chosen.value;
  copy.textContent = "Copy";
}

$("#views").addEventListener("change", ({ target }) => {
  keepView(target.value);
  showView();
});

copy.addEventListener("click", async () => {
  const view = $("[data-view]:not([hidden])");
  try {
    await navigator.clipboard.writeText(view.textContent);
    copy.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(view); // over plain HTTP, only localhost gets the clipboard
    copy.textContent = "Selected, ready to copy";
  }
});
