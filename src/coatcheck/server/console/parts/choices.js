// A statement's first rows with its columns as understood, and the choices that settle a doubt.

import * as api from "../api.js";
import { el } from "./dom.js";
import { field, form, input, select } from "./forms.js";

export const DATE_ORDERS = {
  "": "Work it out from the file",
  "day-first": "Day first (31/12)",
  "month-first": "Month first (12/31)",
};
const POSITIVE = { "": DATE_ORDERS[""], out: "Money spent, as on a card", in: "Money received" };
const MARKS = { "": DATE_ORDERS[""], ".": "A point (1,234.50)", ",": "A comma (1.234,50)" };
const UNITS = { "": DATE_ORDERS[""], false: "Whole units", true: "Cents" };

/** `submit` gets the import's parameters. */
export async function choicesForm(file, query, submit) {
  // A file that is no table, such as QIF, has no columns to show.
  const preview = await api.upload("/v1/import/preview", file, query).catch(() => null);
  const roles = preview ? preview.columns.map((role, at) => roleSelect(preview, role, at)) : [];
  const choose = (label, name, choices) => field(label, select(name, choices, query[name]));
  const name = (label, key, placeholder) =>
    field(label, input(key, { placeholder, value: query[key] }));
  return form(
    "stacked",
    (values) => submit({ ...values, columns: roles.map(({ value }) => value).join(",") }),
    preview && previewTable(preview, roles),
    el(
      "div.filters",
      choose("An amount without a minus is", "positive", POSITIVE),
      choose("Order of dates", "date_order", DATE_ORDERS),
      choose("Decimals follow", "decimal_mark", MARKS),
      choose("Amounts are in", "minor_units", UNITS),
      name("Currency", "currency", "EUR"),
      name("Account", "account", "Last digits, or a name"),
      name("Encoding", "encoding", "cp1257"),
    ),
    el("p", el("button.primary", "Import like this")),
  );
}

function roleSelect({ roles }, chosen, at) {
  const labels = Object.fromEntries(roles.map((role) => [role, role.replace("_", " ")]));
  const control = select(null, { "-": "not read", ...labels }, chosen);
  control.ariaLabel = `Column ${at + 1}`;
  return control;
}

function previewTable({ headings, rows }, roles) {
  const line = (tag, cells) =>
    el(
      "tr",
      cells.map((cell) => el(tag, cell)),
    );
  return el(
    "div.preview",
    { tabindex: 0, role: "region", "aria-label": "The first rows" },
    el(
      "table",
      el("thead", line("td", roles), headings.length > 0 && line("th", headings)),
      el(
        "tbody",
        rows.map((cells) => line("td", cells)),
      ),
    ),
  );
}
