// Notices, failures, and what stands where there is nothing to show.

import { el, fill } from "./dom.js";

/** A place for notices, which a screen reader announces. */
export const outlet = () => el("div.outlet", { "aria-live": "polite" });

export const notice = (tone, text, ...more) =>
  el(`div.notice.${tone}`, el("p", withCode(text)), more);

export const failure = (error) =>
  el("div.notice.bad", { role: "alert" }, el("p", withCode(error.message)));

export const warnings = (texts) => texts.map((text) => notice("warn", text));

export const empty = (title, advice, ...more) =>
  el("div.empty", el("p.title", title), el("p", withCode(advice)), more);

/** Does `work`, and shows in `place` why it failed if it does. */
export async function attempt(place, work) {
  fill(place);
  try {
    await work();
  } catch (error) {
    fill(place, failure(error));
  }
}

/** A region that `show(await fetchData())` fills at each `load()`. A late answer is dropped. */
export function region(fetchData, show) {
  const content = el("div.region", el("p.loading", "Loading…"));
  let latest = 0;

  async function load() {
    const turn = ++latest;
    content.ariaBusy = "true";
    const draw = await fetchData().then(
      (data) => () => show(data),
      (error) => () => [
        failure(error),
        el("button", { type: "button", onclick: load }, "Try again"),
      ],
    );
    if (turn !== latest) return;
    fill(content, draw());
    content.ariaBusy = null;
  }

  return { content, load };
}

// What to do on a page, in place of a sentence that names a command's option.
const BELOW = "Choose that below the file, and import it again.";
const ADVICE = [
  [/--date-order/, "Choose the order of dates, here or under Settings."],
  [/--(positive|columns|decimal-mark|minor-units|account|encoding)/, BELOW],
  [/restore.deleted/, "It was deleted, and stays so."],
  [/--share-/, "Settings can allow it."],
  [/coatcheck ledger (unread|check|list|accounts)/, "The Spending page lists them."],
  [/(^|[\s`])--[a-z]/, ""],
];

export function inPageWords(text) {
  const sentences = text.split(/(?<=\.) (?=[A-Z`])/).map((sentence) => {
    const advice = ADVICE.find(([pattern]) => pattern.test(sentence));
    return advice ? advice[1] : sentence;
  });
  return [...new Set(sentences)].filter(Boolean).join(" ") || text;
}

/** The gateway's messages put commands between backticks. */
function withCode(text) {
  return inPageWords(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? el("code", part) : part));
}
