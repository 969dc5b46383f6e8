// The ledger's entries, which can be corrected where they stand.

import * as api from "../api.js";
import { el, fill } from "./dom.js";
import { attempt, notice, outlet, region } from "./feedback.js";
import { counted, day, moment, money } from "./formats.js";
import { button, checkbox, field, form, input, namedAsTheyAre, select } from "./forms.js";
import { row, table } from "./layout.js";

const COLUMNS = ["Date", "Party", "Category", "Account", "Amount", "Change"];
const DIRECTIONS = { out: "Money out", in: "Money in", own: "Between my accounts" };

/** `ledger` is {categories, changed, names}, and `changed` is given a notice of what was done. */
export const entryTable = (entries, ledger) =>
  table(
    COLUMNS,
    entries.map((entry) => entryRow(entry, ledger)),
  );

/** Messages of one wording that were not read, with a form to enter the newest or all. */
export function doubtfulWording({ count, example: message }, ledger) {
  const { id, date, amount, currency } = message;
  const open = () => {
    const editor = correctionForm({ id, date, amount, currency }, ledger, () => {
      editor.replaceWith(opener);
      opener.focus();
    });
    opener.replaceWith(editor);
    editor.elements[0].focus();
  };
  const opener = button("Enter it", open, "small");
  const alike = count > 1 && `${counted(count, "message")} like this`;
  const origin = [message.sender, date && day(date), alike].filter(Boolean).join(" · ");
  return el(
    "li",
    el("p.muted", origin),
    el("p.text", message.text),
    el("p", message.reason),
    opener,
  );
}

function messageItem({ sender, received_at: at, source, text }) {
  const origin = [sender ?? source, at && moment(at)].filter(Boolean).join(" · ");
  return el("li", el("p.muted", origin), el("p.text", text));
}

function entryRow(entry, ledger) {
  const amount = money(entry.amount, entry.currency);
  const open = () => {
    const editor = correctionForm(entry, ledger, () => {
      editing.replaceWith(shown);
      opener.focus();
    });
    const messages = region(
      () => api.get(`/v1/ledger/entries/${encodeURIComponent(entry.id)}`),
      (found) => el("ul.items", found.messages.map(messageItem)),
    );
    const editing = el(
      "tr.editing",
      el("td", { colspan: COLUMNS.length }, messages.content, editor),
    );
    shown.replaceWith(editing);
    messages.load();
    editor.elements[0].focus();
  };
  const opener = button("Edit", open, "small", {
    "aria-label": `Edit ${amount}, ${entry.party ?? "no party"}`,
  });
  const shown = row(COLUMNS, [
    entry.date && day(entry.date),
    [
      entry.party ?? el("span.muted", "no party named"),
      entry.is_refund && el("span.badge", "refund"),
      entry.corrected.length > 0 && el("span.badge.good", "corrected"),
    ],
    entry.category,
    [ledger.names[entry.account], entry.verified && el("span.badge.good", "verified")],
    [amount, entry.assumed_currency && el("abbr", { title: "The message names no currency" }, "*")],
    opener,
  ]);
  return shown;
}

function correctionForm(entry, { categories, changed }, close) {
  const problems = outlet();
  const id = encodeURIComponent(entry.id);
  const undo = (place) =>
    attempt(place, async () => {
      await api.remove(`/v1/ledger/corrections/${id}`);
      await changed(notice("good", "The entry is again as its message gave it."));
    });
  const correct = (change, done) =>
    attempt(problems, async () => {
      const whole_wording = editor.elements.whole_wording.checked;
      await api.patch(`/v1/ledger/entries/${id}`, { ...change, whole_wording });
      const said = outlet();
      await changed(
        fill(
          said,
          notice(
            "good",
            done,
            button("Drop its corrections", () => undo(said), "small"),
          ),
        ),
      );
    });
  const save = ({ whole_wording, ...values }) => {
    const differing = Object.entries(values).filter(
      // What a doubt shows is only a suggestion, so all of it is sent.
      ([name, value]) => value && (value !== entry[name] || !entry.direction),
    );
    const change = Object.fromEntries(differing);
    if (change.currency) change.currency = change.currency.toUpperCase();
    return differing.length ? correct(change, "The entry is corrected.") : close();
  };
  const editor = form(
    "correction",
    save,
    el("div.fields", correctionFields(entry, categories)),
    checkbox("whole_wording", "Likewise for every message of this wording"),
    el(
      "div.actions",
      el("button.primary", "Save"),
      button("Cancel", close),
      button(
        "Not a payment",
        () => correct({ excluded: true }, "The message is left out of totals."),
        "quiet",
      ),
      entry.corrected?.length > 0 && button("Drop corrections", () => undo(problems), "quiet"),
    ),
    problems,
  );
  editor.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return editor;
}

/** A value that the entry has can be changed, but not emptied. */
function correctionFields(entry, categories) {
  const text = (name, attributes) =>
    input(name, { value: entry[name], required: !!entry[name], ...attributes });
  const choices = { ...(!entry.category && { "": "" }), ...namedAsTheyAre(categories) };
  const ways = { ...(!entry.direction && { "": "" }), ...DIRECTIONS };
  const direction = Object.assign(select("direction", ways, entry.direction), { required: true });
  return [
    field("Party", text("party", { maxlength: 200 })),
    field("Category", select("category", choices, entry.category)),
    field(
      "Amount",
      text("amount", {
        required: true,
        inputmode: "decimal",
        pattern: "\\d+(\\.\\d+)?",
        title: "Such as 1250.50",
      }),
    ),
    field("Currency", text("currency", { pattern: "[A-Za-z]{3}", title: "A code such as INR" })),
    field("Date", text("date", { type: "date" })),
    field("Direction", direction),
  ];
}
