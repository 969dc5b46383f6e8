// Spending by month, category and party. Every total comes from the gateway, exact.

import * as api from "../api.js";
import { accountTable, gapTable } from "../parts/accounts.js";
import { billCard, excludedCard, recurringCard } from "../parts/bills.js";
import { bars, columns } from "../parts/charts.js";
import { el, fill } from "../parts/dom.js";
import { doubtfulWording, entryTable } from "../parts/entries.js";
import { attempt, empty, outlet, region, warnings } from "../parts/feedback.js";
import { counted, currencyName, day, money, number } from "../parts/formats.js";
import {
  button,
  field,
  filterForm,
  input,
  namedAsTheyAre,
  select,
  valuesOf,
} from "../parts/forms.js";
import { card, disclosure, figure, heading } from "../parts/layout.js";

const FLOWS = { out: "Spending", in: "Income", refund: "Refunds", own: "Own transfers" };
const STANDING = ["check", "bills", "recurring", "corrections"];
const PAGE_SIZE = 20;
const MOST_BARS = 8;
const MOST_MONTHS = 24;
const MOST_LISTED = 100;
const MONTH = /^\d{4}-\d\d$/;
const UNNAMED = /^no (party|category) named$/;

const isExcluded = ({ excluded }) => excluded;

export function spendingPage() {
  let categories = [];
  const said = el("div.outlet", { tabindex: -1, "aria-live": "polite" });
  const problems = outlet();
  const charted = { currency: null };
  let offset = 0;

  const load = () => Promise.all([ledger.load(), standing.load()]);
  const inAddress = () => new URLSearchParams(location.hash.split("?")[1]);
  const apply = () => {
    const chosen = Object.entries(valuesOf(filters)).filter(([, value]) => value);
    const query = new URLSearchParams(
      chosen.filter(([name, value]) => name !== "direction" || value !== "out"),
    );
    history.pushState(null, "", `#/spending${query.size ? `?${query}` : ""}`);
    offset = 0;
    fill(said);
    load();
  };
  const listCategories = async () => {
    categories = await api.get("/v1/ledger/categories").catch(() => categories);
    const choices = select(null, { "": "All", ...namedAsTheyAre(categories) });
    fill(filters.elements.category, [...choices.options]).value = inAddress().get("category") ?? "";
  };
  const refresh = async () => {
    filters.reset();
    for (const [name, value] of inAddress()) {
      if (Object.hasOwn(valuesOf(filters), name)) filters.elements[name].value = value;
    }
    offset = 0;
    await listCategories();
    await load();
  };
  const narrow = (values) => {
    for (const [name, value] of Object.entries(values)) filters.elements[name].value = value;
    filters.elements[Object.keys(values)[0]].focus();
    apply();
  };
  const turnTo = async (start) => {
    offset = start;
    await ledger.load();
    said.focus();
  };
  const changed = async (what) => {
    await listCategories();
    await load();
    fill(said, what).focus();
  };

  const filters = filterForm(
    apply,
    field("Show", select("direction", FLOWS)),
    field("From", input("since", { type: "date" })),
    field("To", input("until", { type: "date" })),
    field("Category", select("category", { "": "All" })),
    field("Party", input("party", { placeholder: "Anyone" })),
  );
  const summary = (by) => api.get("/v1/ledger/summary", { ...valuesOf(filters), by });
  // The totals are net of refunds, so the list has those too.
  const listed = () => ({ ...valuesOf(filters), with_refunds: true });
  const entries = () => api.get("/v1/ledger", { ...listed(), limit: PAGE_SIZE, offset });
  const accounts = () => api.get("/v1/ledger/accounts");
  const ledger = region(
    () => Promise.all([entries(), accounts(), ...["month", "category", "party"].map(summary)]),
    ([page, known, ...summaries]) => [
      overview(summaries, charted, narrow),
      said,
      page.total > 0 &&
        card(
          "Entries",
          entryTable(page.entries, { categories, changed, names: namesOf(known) }),
          pager(page.total, offset, turnTo),
        ),
    ],
  );
  const standing = region(
    () => Promise.all([accounts(), ...STANDING.map((part) => api.get(`/v1/ledger/${part}`))]),
    ([known, { gaps, doubts }, bills, recurring, corrections]) => [
      bills.length > 0 && billCard(bills),
      recurring.length > 0 && recurringCard(recurring),
      known.length > 0 && card("Accounts", accountTable(known, changed)),
      gaps.length > 0 && gapCard(gaps, namesOf(known)),
      doubts.length > 0 && doubtCard(doubts, { categories, changed }),
      corrections.some(isExcluded) && excludedCard(corrections.filter(isExcluded), changed),
    ],
  );
  const exportCsv = () =>
    attempt(problems, () => api.download("/v1/ledger/export", listed(), "ledger.csv"));

  return {
    refresh,
    content: [
      heading(
        "Spending",
        "Worked out here from your messages, net of refunds and without fees.",
        button("Export CSV", exportCsv),
      ),
      problems,
      filters,
      ledger.content,
      standing.content,
    ],
  };
}

function overview([months, categories, parties], charted, narrow) {
  const { totals, direction } = months;
  if (!totals.length) {
    const toImport = el("a", { href: "#/import" }, "Import messages or a statement");
    return [
      warnings(months.warnings),
      el(
        "section.card",
        empty(
          "No entries to show",
          "Nothing matches these filters, or no payment has been imported yet.",
          toImport,
        ),
      ),
    ];
  }
  const drawn = el("div.stacked");
  const draw = (currency) => {
    const linesOf = (summary) => summary.lines.filter((line) => line.currency === currency);
    for (const [index, tile] of tiles.entries())
      tile.ariaPressed = totals[index].currency === currency;
    fill(
      drawn,
      card("By month", monthChart(linesOf(months), narrow)),
      el(
        "div.pair",
        card(
          "By category",
          ranking(linesOf(categories), (category) => narrow({ category })),
        ),
        card(
          "By party",
          ranking(linesOf(parties), (party) => narrow({ party })),
        ),
      ),
    );
  };
  // Currencies are never added together, so the charts show one at a time.
  const tiles = totals.map(({ amount, currency, entries }) => {
    const total = figure(
      `${FLOWS[direction]}, ${currencyName(currency)}`,
      money(amount, currency),
      counted(entries, "entry", "entries"),
    );
    const choose = () => {
      charted.currency = currency;
      draw(currency);
    };
    return button(total, choose, "tile");
  });
  draw((totals.find((total) => total.currency === charted.currency) ?? totals[0]).currency);
  const assurance = el("p.muted", months.assurance);
  return [el("div.figures", tiles), assurance, warnings(months.warnings), drawn];
}

function monthChart(lines, narrow) {
  const dated = new Map(
    lines.filter((line) => MONTH.test(line.name)).map((line) => [line.name, line]),
  );
  const months = dated.size ? monthsBetween([...dated.keys()][0], [...dated.keys()].at(-1)) : [];
  const point = (month) => {
    const { amount = "0" } = dated.get(month) ?? {};
    return {
      label: day(month, { month: "long", year: "numeric" }),
      short: [
        day(month, { month: "short" }),
        (month.endsWith("-01") || month === shown[0]) && el("span.year", month.slice(0, 4)),
      ],
      size: Number(amount),
      text: money(amount, lines[0].currency),
      pick: () => narrow({ since: `${month}-01`, until: lastDayOf(month) }),
    };
  };
  const shown = months.slice(-MOST_MONTHS);
  const undated = lines.find((line) => !MONTH.test(line.name));
  return [
    shown.length > 0 && columns(shown.map(point)),
    months.length > shown.length &&
      el("p.muted", `The last ${MOST_MONTHS} months. Choose dates to see earlier ones.`),
    undated && el("p.muted", `${money(undated.amount, undated.currency)} has no date.`),
  ];
}

function monthsBetween(first, last) {
  const months = [];
  for (const at = new Date(first); at <= new Date(last); at.setUTCMonth(at.getUTCMonth() + 1)) {
    months.push(at.toISOString().slice(0, 7));
  }
  return months;
}

function lastDayOf(month) {
  const at = new Date(month);
  at.setUTCMonth(at.getUTCMonth() + 1, 0);
  return at.toISOString().slice(0, 10);
}

function ranking(lines, pick) {
  const points = lines
    .map(({ name, amount, currency }) => ({
      label: name,
      size: Number(amount),
      text: money(amount, currency),
      pick: UNNAMED.test(name) ? null : () => pick(name),
    }))
    .sort((one, other) => other.size - one.size);
  const showAll = () => fill(chart, bars(points)).querySelectorAll(".point")[MOST_BARS].focus();
  const chart = el(
    "div.stacked",
    bars(points.slice(0, MOST_BARS)),
    points.length > MOST_BARS && button(`Show all ${number(points.length)}`, showAll, "quiet"),
  );
  return chart;
}

function pager(total, offset, turnTo) {
  const last = Math.min(total, offset + PAGE_SIZE);
  return el(
    "div.pager",
    el("span.muted", `${number(Math.min(offset + 1, last))}–${number(last)} of ${number(total)}`),
    button("Newer", () => turnTo(offset - PAGE_SIZE), "small", { disabled: offset === 0 }),
    button("Older", () => turnTo(last), "small", { disabled: last === total }),
  );
}

const namesOf = (accounts) => Object.fromEntries(accounts.map(({ id, name }) => [id, name]));

const gapCard = (gaps, names) =>
  card(
    "Gaps",
    el("p.muted", "Here a balance moved, and no entry says why. A statement fills them."),
    disclosure(
      gaps.length > MOST_LISTED ? `The newest ${MOST_LISTED} gaps` : counted(gaps.length, "gap"),
      gapTable(gaps.slice(0, MOST_LISTED), names),
    ),
  );

function doubtCard(doubts, ledger) {
  const messages = doubts.reduce((sum, { count }) => sum + count, 0);
  return card(
    "Not in the totals",
    el("p.muted", "These hold money, but could not be read with confidence."),
    disclosure(
      `${counted(messages, "message")} in ${counted(doubts.length, "wording")}`,
      el(
        "ul.items",
        doubts.slice(0, MOST_LISTED).map((doubt) => doubtfulWording(doubt, ledger)),
      ),
    ),
  );
}
