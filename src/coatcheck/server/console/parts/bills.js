// Bills, payments that come round, and the messages that were marked as no payment.

import * as api from "../api.js";
import { el } from "./dom.js";
import { attempt, notice, outlet } from "./feedback.js";
import { counted, day, money } from "./formats.js";
import { button } from "./forms.js";
import { card, disclosure, row, table } from "./layout.js";

const BILLS = ["Party", "Due", "Paid", "Amount"];
const RECURRING = ["Party", "Kind", "Every", "Next", "Amount"];

export function billCard(bills) {
  const isOpen = (bill) => !bill.paid && !bill.superseded;
  const [open, earlier] = [bills.filter(isOpen).reverse(), bills.filter((bill) => !isOpen(bill))];
  return card(
    "Bills",
    open.length ? table(BILLS, open.map(billRow)) : el("p.muted", "No bill is open."),
    earlier.length > 0 &&
      disclosure(counted(earlier.length, "earlier bill"), table(BILLS, earlier.map(billRow))),
  );
}

function billRow({ party, card: digits, due, paid, paid_on: on, part_paid: part, ...bill }) {
  const unpaid = part ? `Only ${money(part, bill.currency)}` : "No payment seen";
  return row(BILLS, [
    [party, digits !== null && ` card ${digits}`],
    due && day(due),
    paid ? (on ? day(on) : "Yes") : unpaid,
    money(bill.amount, bill.currency),
  ]);
}

export const recurringCard = (payments) =>
  card("Recurring payments", table(RECURRING, payments.map(recurringRow)));

function recurringRow({ amount, currency, previous_amount: before, ...each }) {
  const change = before && `was ${money(before, currency)} before ${day(each.changed_on)}`;
  return row(RECURRING, [
    [each.party ?? each.category, change && el("span.badge", change)],
    each.direction === "in" ? `${each.kind} (money in)` : each.kind,
    each.every,
    day(each.next),
    money(amount, currency),
  ]);
}

export function excludedCard(excluded, changed) {
  const problems = outlet();
  const restore = (id) =>
    attempt(problems, async () => {
      await api.remove(`/v1/ledger/corrections/${encodeURIComponent(id)}`);
      await changed(notice("good", "The message is again as it was read."));
    });
  const item = ({ id, message }) =>
    el(
      "li",
      el("p.text", message.text),
      button("Count it again", () => restore(id), "small"),
    );
  return card(
    "Marked as no payment",
    disclosure(counted(excluded.length, "message"), el("ul.items", excluded.map(item))),
    problems,
  );
}
