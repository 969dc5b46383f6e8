// Bar charts in plain elements, so that each value is also text that can be read out.
// A point is {label, size, text, pick?}: `size` draws it, and `text` states it exactly.

import { el } from "./dom.js";
import { compact } from "./formats.js";

const MOST_LABELS = 13;

export function bars(points) {
  const share = shareOf(points.map((point) => point.size));
  const bar = (point) =>
    holder(
      point,
      {},
      el("span.name", point.label),
      el("span.value", point.text),
      el("span.track", el("span.fill", { "--share": share(point.size) })),
    );
  return el(
    "ul.bars",
    points.map((point) => el("li", bar(point))),
  );
}

/** A point may have `parts`, a list of {kind, size} that are stacked, and a `short` label. */
export function columns(points) {
  const share = shareOf(points.map((point) => point.size));
  const every = Math.ceil(points.length / MOST_LABELS);
  const column = (point, index) => {
    const title = `${point.label}: ${point.text}`;
    const parts = (point.parts ?? [{ size: 1 }]).map(({ kind, size }) =>
      el("span.fill", { "data-kind": kind, "--size": size }),
    );
    return holder(
      point,
      { title, "aria-label": title, role: point.pick ? null : "img" },
      el(
        "span.plot",
        el("span.value", point.size !== 0 && compact(point.size)),
        el("span.stack", { "--share": share(point.size) }, parts),
      ),
      el("span.name", (points.length - 1 - index) % every === 0 && (point.short ?? point.label)),
    );
  };
  const look = points.length > 2 * MOST_LABELS ? "ul.columns.dense" : "ul.columns";
  return el(
    look,
    points.map((point, index) => el("li", column(point, index))),
  );
}

function holder({ pick }, attributes, ...content) {
  return pick
    ? el("button.point", { type: "button", onclick: pick, ...attributes }, content)
    : el("div.point", attributes, content);
}

/** A refund can take a total below zero. That has no bar, only its text. */
function shareOf(sizes) {
  const largest = Math.max(...sizes);
  return (size) => (size > 0 ? size / largest : 0);
}
