// The audit log: the chain's state, what left over time, and the records.

import * as api from "../api.js";
import { bars, columns } from "../parts/charts.js";
import { el } from "../parts/dom.js";
import { attempt, empty, notice, outlet, region } from "../parts/feedback.js";
import { counted, day, number, utc } from "../parts/formats.js";
import { button, checkbox, field, filterForm, input, select, valuesOf } from "../parts/forms.js";
import { card, disclosure, facts, heading, row, table } from "../parts/layout.js";
import { kindCounts } from "../parts/tickets.js";
import { outcomeBadge } from "./record.js";

const TYPES = {
  request: "Requests",
  refusal: "Refusals",
  key: "Key changes",
  policy: "Policy changes",
  term: "Term changes",
  unmask: "Unmasking",
  export: "Exports",
  erasure: "Erasure",
  all: "Everything",
};
const COLUMNS = ["Time (UTC)", "What", "Owner", "Model", "Masked", "Outcome"];
const PAGE_SIZE = 25;
const FEWEST_DAYS = 14;
const MOST_DAYS = 90;
const DAY_MILLISECONDS = 86_400_000;

export function auditPage() {
  const problems = outlet();
  // The `before` of each page that was passed on the way to this one.
  let trail = [];

  const applyFilters = () => {
    trail = [];
    records.load();
  };
  const applyPeriod = () => {
    volume.load();
    applyFilters();
  };
  const turnTo = async (newTrail) => {
    trail = newTrail;
    await records.load();
    records.content.querySelector("a")?.focus();
  };
  const exporter = (label, format) =>
    button(label, () =>
      attempt(problems, () =>
        api.download("/v1/audit/export", { ...valuesOf(period), format }, `audit.${format}`),
      ),
    );
  const checkpoint = () =>
    attempt(problems, () => api.download("/v1/audit/checkpoints", {}, "checkpoint.json", "POST"));

  const period = filterForm(
    applyPeriod,
    field("From (UTC)", input("since", { type: "date" })),
    field("To (UTC)", input("until", { type: "date" })),
  );
  const filters = filterForm(applyFilters, filterFields());
  const chain = region(
    () => api.get("/v1/audit/verification"),
    (state) => chainState(state, checkpoint),
  );
  const volume = region(() => api.get("/v1/audit/statistics", valuesOf(period)), charts);
  const records = region(
    () =>
      api.get("/v1/audit", {
        ...valuesOf(period),
        ...valuesOf(filters),
        limit: PAGE_SIZE + 1,
        before: trail.at(-1),
      }),
    (found) => recordTable(found, trail, turnTo),
  );

  return {
    refresh: () => Promise.all([chain.load(), volume.load(), records.load()]),
    content: [
      heading(
        "Audit",
        "Exactly what left, as the provider saw it.",
        exporter("Export JSON Lines", "jsonl"),
        exporter("Export report", "html"),
      ),
      problems,
      chain.content,
      period,
      volume.content,
      card("Records", filters, records.content),
    ],
  };
}

function filterFields() {
  const typed = (label, name) => field(label, input(name, { placeholder: "Any" }));
  return [
    field("Type", select("type", TYPES)),
    typed("Text", "text"),
    typed("Owner", "owner"),
    typed("Key", "actor"),
    typed("Route", "route"),
    typed("Model", "model"),
    typed("Kind", "kind"),
    typed("Outcome", "outcome"),
    checkbox("flagged", "Flagged only"),
  ];
}

function chainState({ verified, error }, checkpoint) {
  if (!verified)
    return el(
      "section.card.chain.bad",
      { role: "alert" },
      el("h2", "The chain does not verify"),
      el("p", error),
    );
  const counts = [
    counted(verified.records, "record"),
    counted(verified.checkpoints, "signed checkpoint"),
    counted(verified.erased_segments, "erased segment"),
  ];
  return el(
    "section.card.chain.good",
    el(
      "div.heading",
      el("div", el("h2", "The chain verifies"), el("p", counts.join(" · "))),
      button("Save a checkpoint", checkpoint),
    ),
    disclosure(
      "Check it yourself",
      notice(
        "plain",
        "This is the gateway's own check. For proof, export the log and run `coatcheck audit verify audit.jsonl --public-key KEY --checkpoint checkpoint.json` on your own machine, with a key and a checkpoint that you kept.",
      ),
      facts([
        ["Public key", el("code", verified.public_key)],
        ["Last digest", el("code", verified.head)],
      ]),
    ),
  );
}

function charts({ requests, days, kinds, outcomes }) {
  if (!requests)
    return el(
      "section.card",
      empty("Nothing has left", "No request was sent to a provider in this period."),
    );
  const shown = everyDay(days);
  const point = (today, size, text) => ({
    label: day(today.day),
    short: day(today.day, { day: "numeric" }),
    size,
    text,
  });
  const requestPoint = (today) => point(today, today.requests, counted(today.requests, "request"));
  const valuePoint = (today) => {
    const parts = Object.keys(kinds)
      .filter((kind) => today.kinds[kind])
      .map((kind) => ({ kind, size: today.kinds[kind] }));
    const text = parts.map(({ kind, size }) => `${number(size)} ${kind}`).join(", ") || "none";
    return {
      ...point(
        today,
        parts.reduce((sum, part) => sum + part.size, 0),
        text,
      ),
      parts,
    };
  };
  const span = el(
    "p.muted",
    `${day(shown[0].day)} to ${day(shown.at(-1).day)}`,
    days[0].day < shown[0].day && ". Choose dates to see earlier days.",
  );
  const outcomeBars = bars(
    Object.entries(outcomes).map(([label, size]) => ({ label, size, text: number(size) })),
  );
  return el(
    "div.pair",
    card(
      "Requests a day",
      span,
      columns(shown.map(requestPoint)),
      el("h3", `Outcomes of ${counted(requests, "request")}`),
      outcomeBars,
    ),
    card(
      "Masked values a day",
      span.cloneNode(true),
      columns(shown.map(valuePoint)),
      el("h3", "By kind"),
      kindCounts(kinds),
    ),
  );
}

/** The days up to the last with a request, those without any included. */
function everyDay(days) {
  const known = new Map(days.map((today) => [today.day, today]));
  const last = Date.parse(days.at(-1).day);
  const spanned = (last - Date.parse(days[0].day)) / DAY_MILLISECONDS + 1;
  const length = Math.min(Math.max(spanned, FEWEST_DAYS), MOST_DAYS);
  return Array.from({ length }, (_, index) => {
    const iso = new Date(last - (length - 1 - index) * DAY_MILLISECONDS).toISOString().slice(0, 10);
    return known.get(iso) ?? { day: iso, requests: 0, kinds: {} };
  });
}

function recordTable(found, trail, turnTo) {
  if (!found.length)
    return empty("No record matches", "Widen the period, clear a filter, or choose another type.");
  const page = found.slice(0, PAGE_SIZE);
  const recordRow = (record) =>
    row(COLUMNS, [
      el("a", { href: `#/audit/${record.id}` }, utc(record.time)),
      record.type === "request" ? record.route : `${record.type} (${record.route})`,
      record.owner,
      record.model,
      Object.keys(record.kinds).length > 0 && kindCounts(record.kinds),
      [outcomeBadge(record.outcome), record.flagged && el("span.badge.warn", "flagged")],
    ]);
  return [
    table(COLUMNS, page.map(recordRow)),
    (trail.length > 0 || found.length > page.length) &&
      el(
        "div.pager",
        button("Newer", () => turnTo(trail.slice(0, -1)), "small", { disabled: !trail.length }),
        button("Older", () => turnTo([...trail, page.at(-1).sequence]), "small", {
          disabled: found.length === page.length,
        }),
      ),
  ];
}
