// The shapes that pages share.

import { el } from "./dom.js";

export const brand = () =>
  el("span.brand", el("img", { src: "/console/static/ticket.svg", alt: "" }), "Coatcheck");

export const heading = (title, purpose, ...actions) =>
  el(
    "div.heading",
    el("div", el("h1", title), purpose && el("p", purpose)),
    el("div.actions", actions),
  );

export const card = (title, ...content) =>
  el("section.card", { "aria-label": title }, el("h2", title), content);

export const disclosure = (summary, ...content) => el("details", el("summary", summary), content);

export const figure = (label, value, remark) =>
  el(
    "div.figure",
    el("span.label", label),
    el("strong", value),
    remark && el("span.muted", remark),
  );

/** A list of `[name, value]`, without those that have no value. */
export const facts = (pairs) =>
  el(
    "dl.facts",
    pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", name), el("dd", value)]),
  );

export const table = (columns, rows) =>
  el(
    "table",
    el(
      "thead",
      el(
        "tr",
        columns.map((name) => el("th", { scope: "col", "data-label": name }, name)),
      ),
    ),
    el("tbody", rows),
  );

/** Each cell carries its column's name, which a phone shows beside it. */
export const row = (columns, cells) =>
  el(
    "tr",
    cells.map((cell, index) => el("td", { "data-label": columns[index] }, el("div", cell))),
  );
