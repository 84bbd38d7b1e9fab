// The demo's extras: example queries, and a way to break providers.

import { call } from "./api.js";
import { $, el, span, tinted } from "./dom.js";
import { form } from "./form.js";

const FAULTS = {
  "": "works",
  server_error: "server error",
  hang: "hangs",
  rate_limit: "rate limit",
  bad_key: "bad key",
  quota: "quota spent",
  garbage: "sends garbage",
  off_topic: "off topic",
};

export async function startDemo(names, onError) {
  const panel = $("#faults");
  const current = await call("demo/faults");
  const choice = (name) => {
    const options = Object.entries(FAULTS).map(
      ([value, text]) => new Option(text, value, false, value === current[name]),
    );
    const menu = el("select", { name }, options);
    return el("label", {}, tinted(span("provider", name), name), menu);
  };
  panel.querySelector("div").replaceChildren(...names.map(choice));

  panel.onchange = () => {
    const broken = [...new FormData(panel)].filter(([, fault]) => fault);
    call("demo/faults", Object.fromEntries(broken), { method: "PUT" }).then(
      () => form.query.value && form.requestSubmit(),
      onError,
    );
  };
  for (const button of panel.querySelectorAll("button")) {
    button.onclick = () => {
      for (const menu of panel.querySelectorAll("select")) menu.value = button.value;
      panel.onchange();
    };
  }
  for (const button of $("#examples").querySelectorAll("button")) {
    button.onclick = () => {
      form.query.value = button.textContent;
      $("#submit").focus(); // the examples are about to go
      form.requestSubmit();
    };
  }
  panel.hidden = $("#examples").hidden = false;
}
