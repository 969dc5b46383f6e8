// The owner's time zone, currencies and sharing, and the rules that shape their ledger.

import * as api from "../api.js";
import { DATE_ORDERS } from "../parts/choices.js";
import { el, fill } from "../parts/dom.js";
import { attempt, notice, outlet, region } from "../parts/feedback.js";
import { button, checkbox, field, form, input, namedAsTheyAre, select } from "../parts/forms.js";
import { card, heading, row, table } from "../parts/layout.js";

const RULES = {
  category_rules: {
    title: "Categories",
    purpose: "A party whose name holds these words gets the category. A new name is your own.",
    path: "/v1/ledger/category-rules",
    fields: { words: "Words", category: "Category" },
  },
  merged_parties: {
    title: "Merged parties",
    purpose: "One party counts as another, now and in later imports.",
    path: "/v1/ledger/merges",
    fields: { party: "Party", into: "Counts as" },
  },
};

export function settingsPage() {
  const said = outlet();
  const save = (work) =>
    attempt(said, async () => {
      await work();
      await settings.load();
      fill(said, notice("good", "Saved."));
    });
  const settings = region(
    () => api.get("/v1/preferences"),
    (preferences) => [
      card("Dates, money and sharing", preferencesForm(preferences, save)),
      Object.entries(RULES).map(([name, kind]) => ruleCard(kind, preferences[name], save)),
    ],
  );
  return {
    refresh: settings.load,
    content: [heading("Settings", "How your messages are read."), said, settings.content],
  };
}

function preferencesForm(preferences, save) {
  const { timezone, currencies, date_order: order } = preferences;
  const zones = namedAsTheyAre([timezone, ...Intl.supportedValuesOf("timeZone")]);
  const { "": unset, ...named } = DATE_ORDERS;
  const orders = order ? named : { "": "Not set", ...named };
  const sharing = (name, label) => {
    const box = checkbox(name, label);
    box.firstChild.checked = preferences[name];
    return box;
  };
  const submit = (values) => {
    const chosen = {
      timezone: values.timezone,
      currencies: values.currencies.toUpperCase().match(/[^\s,]+/g) ?? [],
      date_order: values.date_order || null,
      share_chat: !!values.share_chat,
      share_otp: !!values.share_otp,
    };
    // Only what has changed, since three of them make the gateway read every message again.
    const differs = ([name, value]) => String(value) !== String(preferences[name]);
    const changes = Object.fromEntries(Object.entries(chosen).filter(differs));
    return save(() => api.patch("/v1/preferences", changes));
  };
  return form(
    "stacked",
    submit,
    el(
      "div.filters",
      field("Time zone", select("timezone", zones, timezone)),
      field(
        "Currencies",
        input("currencies", { value: currencies.join(", "), placeholder: "INR" }),
      ),
      field("Dates such as 03/04", select("date_order", orders, order ?? "")),
    ),
    sharing("share_chat", "Let masked personal chat go with a question"),
    sharing("share_otp", "Let masked one-time codes go with a question"),
    el("p", el("button.primary", "Save")),
  );
}

function ruleCard({ title, purpose, path, fields }, rules, save) {
  const [from, to] = Object.keys(fields);
  const columns = [...Object.values(fields), "Change"];
  const post = (rule) => save(() => api.post(path, rule));
  const line = ([name, value]) =>
    row(columns, [
      name,
      value,
      button("Remove", () => post({ [from]: name, [to]: null }), "small", {
        "aria-label": `Remove ${name}`,
      }),
    ]);
  const inputs = Object.entries(fields).map(([name, label]) =>
    field(label, input(name, { required: true, maxlength: 200 })),
  );
  return card(
    title,
    el("p.muted", purpose),
    Object.keys(rules).length > 0 && table(columns, Object.entries(rules).map(line)),
    form("filters", post, inputs, el("button", "Add")),
  );
}
