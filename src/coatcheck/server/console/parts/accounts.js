// The accounts, which can be named, merged and closed, and the gaps in their balances.

import * as api from "../api.js";
import { el } from "./dom.js";
import { attempt, notice, outlet } from "./feedback.js";
import { day, money, number } from "./formats.js";
import { button, field, form, input, select } from "./forms.js";
import { row, table } from "./layout.js";

const ACCOUNT_COLUMNS = ["Account", "Kind", "Balance", "As of", "Verified", "Change"];
const GAP_COLUMNS = ["Account", "From", "To", "Amount"];

/** `changed` is given a notice of what was done. */
export const accountTable = (accounts, changed) =>
  table(
    ACCOUNT_COLUMNS,
    accounts.map((account) => accountRow(account, accounts, changed)),
  );

export const gapTable = (gaps, names) =>
  table(
    GAP_COLUMNS,
    gaps.map(({ account, since, until, amount, currency }) =>
      row(GAP_COLUMNS, [
        names[account],
        since && day(since),
        until && day(until),
        money(amount, currency),
      ]),
    ),
  );

function accountRow(account, accounts, changed) {
  const open = () => {
    const editor = accountForm(account, accounts, changed, () => {
      editing.replaceWith(shown);
      opener.focus();
    });
    const editing = el("tr.editing", el("td", { colspan: ACCOUNT_COLUMNS.length }, editor));
    shown.replaceWith(editing);
    editor.elements[0].focus();
  };
  const opener = button("Change", open, "small", { "aria-label": `Change ${account.name}` });
  const shown = row(ACCOUNT_COLUMNS, [
    [account.name, account.closed && el("span.badge", "closed")],
    account.kind,
    holding(account),
    [account.as_of && day(account.as_of), account.stale && el("span.badge", "stale")],
    `${number(account.verified)} of ${number(account.entries)}`,
    opener,
  ]);
  return shown;
}

function holding({ balance, owed, limit_left, currency }) {
  if (balance) return money(balance, currency);
  if (owed) return el("span.muted", `${money(owed, currency)} owed`);
  return limit_left && el("span.muted", `${money(limit_left, currency)} of its limit left`);
}

function accountForm(account, accounts, changed, close) {
  const problems = outlet();
  const change = (values, done) =>
    attempt(problems, async () => {
      await api.patch("/v1/ledger/accounts", { account: account.id, ...values });
      await changed(notice("good", done));
    });
  const save = ({ name, into }) => {
    const values = { ...(name !== account.name && { name }), ...(into && { into }) };
    return Object.keys(values).length ? change(values, "The account is changed.") : close();
  };
  const others = accounts.filter((other) => other !== account).map(({ id, name }) => [id, name]);
  const toggle = () =>
    change({ closed: !account.closed }, `The account is ${account.closed ? "open" : "closed"}.`);
  const editor = form(
    "correction",
    save,
    el(
      "div.fields",
      field("Name", input("name", { value: account.name, maxlength: 200 })),
      field("Merge into", select("into", { "": "No other", ...Object.fromEntries(others) }, "")),
    ),
    el(
      "div.actions",
      el("button.primary", "Save"),
      button("Cancel", close),
      button(account.closed ? "Reopen it" : "Close it", toggle, "quiet"),
      account.merged && button("Undo merges", () => change({ into: "" }, "It is parted."), "quiet"),
    ),
    problems,
  );
  editor.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return editor;
}
