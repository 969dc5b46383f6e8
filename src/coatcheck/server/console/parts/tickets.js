// Placeholders, and the values that they stand for, coloured by kind.

import { el } from "./dom.js";

const PLACEHOLDER = /#[a-z]{2,20}_\d+/;
const FORMULA = /\{\{.*?\}\}/s;
// Splitting at this gives plain text at the even places, and a stand-in at the odd ones.
const STAND_IN = new RegExp(`(${FORMULA.source}|${PLACEHOLDER.source})`, "s");

const kindOf = (standIn) => (standIn.startsWith("#") ? standIn.slice(1).split("_")[0] : "formula");

export const ticket = (text, kind) => el("span.ticket", { "data-kind": kind }, text);

export const marked = (text, kind, title) => el("mark", { "data-kind": kind, title }, text);

export const withTickets = (masked) =>
  masked.split(STAND_IN).map((part, index) => (index % 2 ? ticket(part, kindOf(part)) : part));

/**
 * Gives `mark(real, masked)`, which marks the parts of `real` that `masked` hides, or leaves it
 * plain if the two do not line up. It remembers each value, to tell where one ends next time.
 */
export function valueMarker() {
  const values = new Map();

  function endOf(standIn, real, start, after) {
    const value = values.get(standIn);
    const isSame = value && real.startsWith(value + after, start);
    return isSame ? start + value.length : real.indexOf(after, start + 1);
  }

  return (real, masked) => {
    const [opening, ...parts] = masked.split(STAND_IN);
    if (!parts.length || !real.startsWith(opening)) return real;
    const shown = [opening];
    let start = opening.length;
    for (let index = 0; index < parts.length; index += 2) {
      const [standIn, after] = parts.slice(index, index + 2);
      const isLast = index + 2 === parts.length;
      const end = isLast ? real.length - after.length : endOf(standIn, real, start, after);
      if (end <= start || !real.startsWith(after, end)) return real;
      const value = real.slice(start, end);
      if (after.trim()) values.set(standIn, value);
      shown.push(marked(value, kindOf(standIn), standIn), after);
      start = end + after.length;
    }
    return shown;
  };
}

export const kindCounts = (kinds) =>
  el(
    "span.tickets",
    Object.entries(kinds).map(([kind, count]) => ticket(`${kind} ${count}`, kind)),
  );
