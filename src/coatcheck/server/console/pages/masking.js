// Trying masking on any text: what is caught, and by which rule.

import * as api from "../api.js";
import { el } from "../parts/dom.js";
import { empty, notice, region } from "../parts/feedback.js";
import { counted } from "../parts/formats.js";
import { button, field, form, select } from "../parts/forms.js";
import { card, heading, row, table } from "../parts/layout.js";
import { termsCard } from "../parts/terms.js";
import { marked, ticket, withTickets } from "../parts/tickets.js";

const PROFILES = {
  strict: "Strict: for bank messages",
  balanced: "Balanced: for prompts and documents",
};
const COLUMNS = ["Value", "Becomes", "Kind", "Rule"];
const EXAMPLE =
  "Sent Rs. 2,400.00 from HDFC Bank A/c XX4410 to Meera Nair on 03/11/25. Ref 530177204412. Avl bal Rs. 18,250.75. Not you? Call +91 90000 12345.";

export function maskingPage(login) {
  const text = el("textarea", {
    name: "text",
    rows: 4,
    required: true,
    spellcheck: "false",
    placeholder: "Paste a message or a prompt",
  });
  const profiles = {
    ...PROFILES,
    [login.profile]: `${PROFILES[login.profile]}, as in this key's proxied requests`,
  };
  let tried = null;

  const result = region(
    async () => tried && [tried.text, await api.post("/v1/mask", { ...tried, explain: true })],
    (outcome) =>
      outcome
        ? explanation(...outcome)
        : el(
            "section.card",
            empty(
              "Nothing tried yet",
              "Paste some text to see each value that would be hidden, and why.",
              button("Try an example", tryExample),
            ),
          ),
  );
  const trial = form(
    "card",
    (values) => {
      tried = values;
      return result.load();
    },
    field("Text", text),
    el(
      "div.inline",
      field("Profile", select("profile", profiles, login.profile)),
      el("button.primary", "Show what is caught"),
    ),
  );
  function tryExample() {
    text.value = EXAMPLE;
    text.focus();
    trial.requestSubmit();
  }

  const terms = login.key.role === "admin" ? termsCard(result.load) : null;
  return {
    refresh: () => Promise.all([result.load(), terms?.load()]),
    content: [
      heading(
        "Masking",
        "See what would be hidden. The text is neither stored nor sent to a provider.",
      ),
      trial,
      result.content,
      terms?.content,
    ],
  };
}

function explanation(original, { text, spans }) {
  const points = [...original]; // Spans count code points, and a string's indexes do not.
  const between = (start, end) => points.slice(start, end).join("");
  const pieces = spans.map((span, index) => [
    between(spans[index - 1]?.end ?? 0, span.start),
    marked(between(span.start, span.end), span.kind, span.rule),
  ]);
  const spanRow = ({ start, end, placeholder, kind, rule }) =>
    row(COLUMNS, [between(start, end), ticket(placeholder, kind), kind, el("code", rule)]);
  return [
    el(
      "article.turn",
      el(
        "section.inside",
        el("h2", "What you see"),
        el("p.text", pieces, between(spans.at(-1)?.end ?? 0)),
      ),
      el("section.outside", el("h2", "What a provider would see"), el("pre", withTickets(text))),
    ),
    spans.length
      ? card(`${counted(spans.length, "value")} caught`, table(COLUMNS, spans.map(spanRow)))
      : notice("warn", "Nothing was caught: this text would leave as it is."),
  ];
}
