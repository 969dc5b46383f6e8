// An admin's always-mask and never-mask terms.

import * as api from "../api.js";
import { el } from "./dom.js";
import { attempt, outlet, region } from "./feedback.js";
import { moment } from "./formats.js";
import { button, field, form, input, select } from "./forms.js";
import { card, row, table } from "./layout.js";

const RULES = { always_mask: "Always mask", never_mask: "Never mask" };
const COLUMNS = ["Term", "Rule", "Added", "Change"];

/** "Acme, Inc." is one term, and "Bluefinch, Kestrel" two. Taken as one, neither would be masked. */
function termsIn(text) {
  const parts = text
    .split(/,(?!\d)/)
    .map((part) => part.trim())
    .filter(Boolean);
  const question = `Add these as ${parts.length} separate terms? Cancel adds the whole as one.`;
  return parts.length > 1 && confirm(question) ? parts : [text];
}

export function termsCard(onChange) {
  const problems = outlet();
  const text = input("text", { required: true, maxlength: 200 });
  const change = (work) =>
    attempt(problems, async () => {
      await work();
      text.focus();
      await Promise.all([list.load(), onChange()]);
    });
  const add = (term) =>
    change(async () => {
      for (const each of termsIn(term.text)) await api.post("/v1/terms", { ...term, text: each });
      text.value = "";
    });
  const termRow = (term) =>
    row(COLUMNS, [
      term.text,
      el(term.rule === "never_mask" ? "span.badge.warn" : "span.badge.good", RULES[term.rule]),
      moment(term.created_at),
      button("Remove", () => change(() => api.remove(`/v1/terms/${term.id}`)), "small", {
        "aria-label": `Remove ${term.text}`,
      }),
    ]);
  const list = region(
    () => api.get("/v1/terms"),
    (terms) =>
      terms.length ? table(COLUMNS, terms.map(termRow)) : el("p.muted", "No term has been added."),
  );
  const content = card(
    "Policy terms",
    el(
      "p.muted",
      "They hold for every owner, from the next request on. A never-mask term reaches the provider as it is written.",
    ),
    form(
      "inline",
      add,
      field("Term", text),
      field("Rule", select("rule", RULES)),
      el("button.primary", "Add term"),
    ),
    problems,
    list.content,
  );
  return { content, load: list.load };
}
