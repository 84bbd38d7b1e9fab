// A refused argument, shown at its field. The rules stay with the server.

import { el } from "./dom.js";
import { form, showFilters } from "./form.js";

const note = el("p", { id: "problem", role: "alert" });

/** False where the message names no field of the form. */
export function showProblem(message) {
  const [, name, reason] = message.match(/^(?:The )?(\w+)(?:: (.*))?/s) ?? [];
  const field = [...form.querySelectorAll(".box input, #filters [name]")].find((it) => it.name === name);
  if (!field) return false;
  const text = field.dataset.rule ?? reason ?? message.replace(name, name.replace("_", " "));
  note.textContent = text[0].toUpperCase() + text.slice(1);
  if (field !== form.query) showFilters(true);
  field.parentElement.after(note);
  note.style.textAlign = field.offsetLeft > innerWidth * 0.6 ? "end" : "";
  field.setAttribute("aria-invalid", true);
  field.setAttribute("aria-describedby", note.id);
  field.focus();
  note.scrollIntoView({ block: "nearest" });
  return true;
}

export function clearProblem() {
  note.remove();
  form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
}
