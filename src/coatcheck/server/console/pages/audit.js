// The audit log: the chain's state, what left over time, and the records.

import * as api from "../api.js";
import { bars, columns } from "../parts/charts.js";
import { el, fill } from "../parts/dom.js";
import { attempt, empty, notice, outlet, region } from "../parts/feedback.js";
import { counted, day, number, utc } from "../parts/formats.js";
import { button, checkbox, field, filterForm, input, select, valuesOf } from "../parts/forms.js";
import { card, disclosure, facts, heading, row, table } from "../parts/layout.js";
import { fileVerifier } from "../parts/verifier.js";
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
  scan: "Scans",
  loss: "Losses",
  all: "Everything",
};
const COLUMNS = ["Time (UTC)", "What", "Key", "Owner", "Model", "Masked", "Outcome"];
const USES = ["Key", "Requests", "Refused", "Tokens"];
const PAGE_SIZE = 25;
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
    offerValues();
    applyFilters();
  };
  const turnTo = async (newTrail) => {
    trail = newTrail;
    await records.load();
    records.content.querySelector("a")?.focus();
  };
  const exporter = (label, format, follows) =>
    button(label, () =>
      attempt(problems, async () => {
        const { type, ...others } = valuesOf(filters);
        const query = { ...valuesOf(period), ...(format === "html" && others), format };
        await api.download("/v1/audit/export", query, `audit.${format}`);
        fill(problems, notice("plain", follows));
      }),
    );
  const offers = el("div");
  const offerValues = async () => {
    const found = await api.get("/v1/audit/values", valuesOf(period)).catch(() => ({}));
    const options = (values) => values.map((value) => el("option", { value }));
    const list = ([name, values]) => el("datalist", { id: `offered-${name}` }, options(values));
    fill(offers, Object.entries(found).map(list));
  };
  const checkpoint = () =>
    attempt(problems, () => api.download("/v1/audit/checkpoints", {}, "checkpoint.json", "POST"));

  const period = filterForm(
    applyPeriod,
    field("From (UTC)", input("since", { type: "date" })),
    field("To (UTC)", input("until", { type: "date" })),
  );
  const filters = filterForm(applyFilters, filterFields());
  const chain = region(
    () =>
      Promise.all([
        api.get("/v1/audit/verification"),
        api.get("/v1/audit", { type: "scan", limit: 1 }),
      ]),
    ([state, [scan]]) => [chainState(state, checkpoint), scanState(scan)],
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
    refresh: () => Promise.all([chain.load(), volume.load(), records.load(), offerValues()]),
    content: [
      heading(
        "Audit",
        "Exactly what left, as the provider saw it.",
        exporter(
          "Export JSON Lines",
          "jsonl",
          "The export holds every record of the chosen dates. It follows no other filter.",
        ),
        exporter(
          "Export report",
          "html",
          "The report follows the dates and the filters, for records of every type, and names them.",
        ),
      ),
      problems,
      chain.content,
      period,
      volume.content,
      card("Records", filters, offers, records.content),
      fileVerifier(),
    ],
  };
}

function filterFields() {
  const typed = (label, name) =>
    field(label, input(name, { placeholder: "Any", list: `offered-${name}` }));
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
    verified.losses.map((loss) => notice("warn", loss)),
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

const scanState = (scan) =>
  card(
    "Last scan for what got through",
    el("p", scan ? `${utc(scan.time)} UTC. ${scan.detail}` : "None has run yet."),
  );

function charts(statistics) {
  const { requests, refusals, tools } = statistics;
  const useRow = (use) =>
    row(USES, [
      use.name,
      number(use.requests),
      number(use.refusals),
      use.requests > 0 && (use.tokens === null ? "not counted" : number(use.tokens)),
    ]);
  const nothing = empty("Nothing has left", "No request was sent to a provider in this period.");
  return [
    requests ? volumeCharts(statistics) : el("section.card", nothing),
    tools.length > 0 && card("Tools", table(USES, tools.map(useRow))),
    Object.keys(refusals).length > 0 && card("Why requests were refused", countBars(refusals)),
  ];
}

const countBars = (counts) =>
  bars(Object.entries(counts).map(([label, size]) => ({ label, size, text: number(size) })));

function volumeCharts({ requests, days, kinds, outcomes, since, until }) {
  const shown = everyDay(days, since, until);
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
  return el(
    "div.pair",
    card(
      "Requests a day",
      span,
      columns(shown.map(requestPoint)),
      el("h3", `Outcomes of ${counted(requests, "request")}`),
      countBars(outcomes),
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

/** Only days that were counted: one before the log or outside the period had no zero. */
function everyDay(days, since, until) {
  const known = new Map(days.map((today) => [today.day, today]));
  const busy = Date.parse(days.at(-1).day);
  const last = Math.min(Date.parse(until), busy + (MOST_DAYS / 2) * DAY_MILLISECONDS);
  const length = Math.min((last - Date.parse(since)) / DAY_MILLISECONDS + 1, MOST_DAYS);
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
      record.label ?? record.actor,
      record.owner,
      record.model,
      [
        Object.keys(record.kinds).length > 0 && kindCounts(record.kinds),
        record.resent.length > 0 && el("p.muted", `Sent before: ${record.resent.join(", ")}`),
      ],
      [
        record.detail ?? outcomeBadge(record.outcome),
        record.flagged && el("span.badge.warn", "flagged"),
      ],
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
