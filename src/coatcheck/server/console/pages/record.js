// One audit record: the bytes that left, the masked reply, and its flags.

import * as api from "../api.js";
import { el } from "../parts/dom.js";
import { attempt, outlet, region } from "../parts/feedback.js";
import { number, utc } from "../parts/formats.js";
import { field, form } from "../parts/forms.js";
import { card, disclosure, facts, heading } from "../parts/layout.js";
import { kindCounts, withTickets } from "../parts/tickets.js";

const LONGEST_NOTE = 2000;
// What every header has. Anything else says what this type of record is about.
const CHAIN_FIELDS = [
  "version",
  "sequence",
  "previous",
  "id",
  "type",
  "time",
  "owner",
  "scope",
  "actor",
  "route",
  "request",
  "body",
  "kinds",
];

export function recordPage(id) {
  const path = `/v1/audit/${encodeURIComponent(id)}`;
  const flag = async (note) => {
    await api.post(`${path}/flags`, note);
    await page.load();
    page.content.querySelector("textarea")?.focus();
  };
  const page = region(
    () => api.get(path),
    (records) => recordView(records, flag),
  );
  page.load();
  return [el("p", el("a", { href: "#/audit" }, "← All records")), page.content];
}

export function outcomeBadge(outcome) {
  const tone = { ok: "good", none: "plain", cancelled: "plain" }[outcome] ?? "bad";
  return outcome && el(`span.badge.${tone}`, outcome);
}

function recordView([record, ...sequels], flag) {
  const { header, label } = record;
  const outcome = sequels.find((sequel) => sequel.header.type === "outcome");
  const flags = sequels.filter((sequel) => sequel.header.type === "flag");
  const chained = [record, ...sequels].map(({ header, digest }) => ({ header, digest }));
  return [
    heading(
      `Record ${header.sequence}`,
      `${header.type} · ${utc(header.time)} UTC`,
      outcomeBadge(outcome?.header.outcome),
    ),
    el(
      "div.record",
      el(
        "div.stacked",
        record.body && card("What was sent", bodyView(record.body)),
        outcome?.body && card("The provider's reply", bodyView(outcome.body)),
        flagsCard(flags, flag),
      ),
      card(
        "Details",
        details(header, label, outcome?.header),
        disclosure("Headers and digests", el("pre", JSON.stringify(chained, null, 2))),
      ),
    ),
  ];
}

function details(header, label, { tokens, milliseconds } = {}) {
  const particular = Object.entries(header).filter(([name]) => !CHAIN_FIELDS.includes(name));
  const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return facts([
    ["id", header.id],
    ["route", header.route],
    ["key", label ? `${label} (${header.actor})` : header.actor],
    ["owner's alias", header.owner],
    ...particular.map(([name, value]) => [name.replaceAll("_", " "), asText(value)]),
    ["masked", Object.keys(header.kinds ?? {}).length > 0 && kindCounts(header.kinds)],
    ["tokens", tokens && `${tokens.input ?? "?"} in, ${tokens.output ?? "?"} out`],
    ["took", milliseconds !== undefined && `${number(milliseconds)} ms`],
  ]);
}

/** A chat is laid out for reading, with nothing left out, and the exact bytes one click away. */
function bodyView(body) {
  const chat = chatIn(body);
  if (!chat) return el("pre", withTickets(body));
  const { messages, ...others } = chat;
  const block = (content) =>
    el(
      "pre",
      withTickets(typeof content === "string" ? content : JSON.stringify(content, null, 2)),
    );
  const message = ({ role, ...rest }) => {
    const text = block(Object.keys(rest).join() === "content" ? rest.content : rest);
    return role === "system"
      ? disclosure("System message", text)
      : el("div.message", el("h3", String(role)), text);
  };
  return [
    messages.map(message),
    disclosure(`Other fields: ${Object.keys(others).join(", ") || "none"}`, block(others)),
    disclosure("The exact bytes", el("pre", body)),
  ];
}

function chatIn(body) {
  try {
    const chat = JSON.parse(body);
    return Array.isArray(chat.messages) && chat.messages.every(Boolean) ? chat : null;
  } catch {
    return null; // Plain text, or partly erased.
  }
}

function flagsCard(flags, flag) {
  const problems = outlet();
  const item = ({ header, body, label }) =>
    el(
      "li",
      el("p.text", body),
      el("p.muted", `${label ?? header.actor} · ${utc(header.time)} UTC`),
    );
  return card(
    "Flags",
    flags.length
      ? el("ul.items", flags.map(item))
      : el(
          "p.muted",
          "Nobody has flagged this record. A flag joins the chain, and cannot be edited.",
        ),
    form(
      "stacked",
      (note) => attempt(problems, () => flag(note)),
      field(
        "Note",
        el("textarea", { name: "note", rows: 2, required: true, maxlength: LONGEST_NOTE }),
      ),
      problems,
      el("button.primary", "Flag this record"),
    ),
  );
}
