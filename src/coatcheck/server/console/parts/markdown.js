// The Markdown that models write, as elements. Links stay text, and there is no HTML.

import { el } from "./dom.js";

// It stands for a restored value, so that no character of that is ever read as markup.
const SLOT = "\ufffc";
const ITEM = /^\s*(?:[-*+]|(\d+)[.)])\s+(.*)$/;
const HEADING = /^#{1,6}\s+(.*)$/;
const RULE = /^[\s|:-]*-[\s|:-]*$/;
const SPAN = /`([^`]+)`|\*\*(?=\S)(.+?)\*\*|(?<![\w*])[*_](?=\S)([^*_]+?)(?<=\S)[*_](?![\w*])/;

/** `parts` are the model's own text, as strings, and elements between them. */
export function markdown(parts) {
  const values = parts.filter((part) => typeof part !== "string");
  const text = parts.map((part) => (typeof part === "string" ? part.replaceAll(SLOT, "") : SLOT));
  const plain = (line) => line.split(SLOT).map((piece, at) => [at > 0 && values.shift(), piece]);

  function inline(line) {
    const span = line.match(SPAN);
    if (!span) return plain(line);
    const [whole, code, strong, slanted] = span;
    return [
      plain(line.slice(0, span.index)),
      code ? el("code", plain(code)) : el(strong ? "strong" : "em", inline(strong ?? slanted)),
      inline(line.slice(span.index + whole.length)),
    ];
  }

  const lines = text.join("").split("\n");
  const takeWhile = (test) => {
    const end = lines.findIndex((line) => !test(line));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  const isFence = (line) => line.trimStart().startsWith("```") && !line.includes(SLOT);
  const isRow = (line) => line.trimStart().startsWith("|");
  const cellsOf = (row) =>
    row
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|");

  function block() {
    if (isFence(lines[0])) {
      lines.shift();
      const code = takeWhile((line) => !isFence(line));
      lines.shift();
      return el("pre", plain(code.join("\n")));
    }
    if (HEADING.test(lines[0])) return el("h3", inline(lines.shift().match(HEADING)[1]));
    if (ITEM.test(lines[0])) {
      const items = takeWhile((line) => ITEM.test(line)).map((line) => line.match(ITEM));
      const listed = items.map((item) => el("li", inline(item[2])));
      return items[0][1] ? el("ol", { start: items[0][1] }, listed) : el("ul", listed);
    }
    if (isRow(lines[0]) && RULE.test(lines[1] ?? "")) {
      const rows = takeWhile(isRow).filter((row) => !RULE.test(row));
      const cells = (row, at) => cellsOf(row).map((c) => el(at ? "td" : "th", inline(c.trim())));
      return el(
        "div.preview",
        el(
          "table",
          rows.map((row, at) => el("tr", cells(row, at))),
        ),
      );
    }
    const isProse = (line) => line.trim() && !(isFence(line) || isRow(line) || ITEM.test(line));
    const prose = [lines.shift(), ...takeWhile((line) => isProse(line) && !HEADING.test(line))];
    return el("p", inline(prose.join("\n")));
  }

  const blocks = [];
  while ((takeWhile((line) => !line.trim()), lines.length)) blocks.push(block());
  return blocks;
}
