// Logging in with an API key.

import * as api from "../api.js";
import { el, fill } from "../parts/dom.js";
import { attempt, notice, outlet } from "../parts/feedback.js";
import { field, form, input } from "../parts/forms.js";
import { brand } from "../parts/layout.js";

export function loginPage({ hasEnded }) {
  const said = fill(outlet(), hasEnded && notice("warn", "Your login has ended. Log in again."));
  const key = input("key", {
    type: "password",
    required: true,
    autofocus: true,
    placeholder: "cck_…",
  });
  return el(
    "main.login",
    brand(),
    form(
      "card",
      (values) => attempt(said, () => api.logIn(values.key)),
      el("h1", "Log in"),
      field("API key", key),
      said,
      el("button.primary", "Log in"),
    ),
    el("p.muted", "No key yet? Make one where the gateway runs:"),
    el("code", "coatcheck keys create --role admin"),
  );
}
