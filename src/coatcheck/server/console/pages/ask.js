// Asking: what you see beside what the provider saw.

import * as api from "../api.js";
import { el, fill } from "../parts/dom.js";
import { empty, failure, warnings } from "../parts/feedback.js";
import { counted, moment } from "../parts/formats.js";
import { button, checkbox, form, input } from "../parts/forms.js";
import { disclosure, heading } from "../parts/layout.js";
import { markdown } from "../parts/markdown.js";
import { valueMarker, withTickets } from "../parts/tickets.js";

const EXAMPLES = [
  "How much did I spend on food last month?",
  "What was my largest payment this year?",
  "How much did I receive last month?",
];
const LONGEST_QUESTION = 4000;
const KEPT_TURNS = 20;

export function askPage(login) {
  const turns = el("div.turns");
  const question = input("question", {
    required: true,
    maxlength: LONGEST_QUESTION,
    placeholder: "Ask about your messages",
    "aria-label": "Question",
  });
  let conversation = { id: null, turns: [] };
  let running = null;

  async function ask(values) {
    const current = conversation;
    const turn = begin(values.question);
    question.value = "";
    running = new AbortController();
    stop.hidden = false;
    const json = {
      question: values.question,
      dry_run: !!values.dry_run,
      conversation_id: current.id,
      stream: true,
    };
    try {
      const answer = await api.stream("/v1/ask", { json, signal: running.signal }, turn.handlers);
      current.id = answer.conversation_id;
      current.turns = [...current.turns, { asked: values.question, answer }].slice(-KEPT_TURNS);
      // It is kept before it is shown, so that a reload at once finds it.
      if (current === conversation) await api.keep("conversation", current).catch(() => null);
      turn.finish(answer);
    } catch (error) {
      turn.fail(running.signal.aborted ? new Error("You stopped this answer.") : error);
      if (current === conversation) question.value ||= values.question;
    }
    if (document.activeElement === stop) question.focus();
    stop.hidden = true;
  }

  function begin(asked) {
    const turn = newTurn(asked, login);
    turns.querySelector(".welcome")?.remove();
    turns.prepend(turn.content);
    return turn;
  }

  async function resume() {
    const earlier = await api.kept("conversation").catch(() => null);
    if (!earlier || running) return;
    conversation = earlier;
    for (const { asked, answer } of earlier.turns) {
      const turn = begin(asked);
      turn.handlers.start(answer);
      turn.finish(answer);
    }
  }

  function startAgain() {
    running?.abort();
    api.drop("conversation");
    conversation = { id: null, turns: [] };
    welcome();
  }

  function welcome() {
    const example = (text) =>
      button(text, () => {
        question.value = text;
        question.focus();
      });
    const advice =
      "Names, amounts and account numbers are swapped for placeholders before anything leaves, and totals are worked out here.";
    const toImport = el(
      "p",
      "No messages yet? ",
      el("a", { href: "#/import" }, "Import some"),
      ".",
    );
    fill(
      turns,
      el(
        "section.card.welcome",
        empty("Ask in your own words", advice, el("div.actions", EXAMPLES.map(example)), toImport),
      ),
    );
  }

  const stop = button("Stop", () => running.abort(), "plain", { hidden: true });
  welcome();
  resume();
  return {
    content: [
      heading(
        "Ask",
        "Your values stay here. The provider gets numbered tickets.",
        button("New conversation", startAgain),
      ),
      form(
        "asking",
        ask,
        question,
        el("button.primary", "Ask"),
        stop,
        checkbox("dry_run", "Preview only"),
      ),
      turns,
    ],
  };
}

function newTurn(question, login) {
  const asked = el("p.question", question);
  const answer = el("div.answer.text.streaming");
  const [remarks, evidence] = [el("div.stacked"), el("div.evidence")];
  const title = el("h2", "What the provider saw");
  const outside = el("div.stacked", el("p.loading", "Masking…"));
  const content = el(
    "article.turn",
    el(
      "section.inside",
      el("h2", "What you see"),
      asked,
      el("div", { "aria-live": "polite" }, answer),
      remarks,
      evidence,
    ),
    el("section.outside", title, outside),
  );
  const withValuesMarked = valueMarker();
  let hasStarted = false;

  function start({ prompt, sources, audit_id: auditId }) {
    hasStarted = true;
    const [maskedQuestion, ...maskedSources] = quotedLines(prompt);
    fill(asked, withValuesMarked(question, maskedQuestion));
    fill(evidence, sources.length > 0 && sourceList(sources, maskedSources, withValuesMarked));
    if (!auditId) fill(title, "What a provider would see");
    fill(
      outside,
      el(
        "pre.sent",
        { tabindex: 0, role: "group", "aria-label": "The prompt" },
        withTickets(prompt),
      ),
    );
  }

  function settle() {
    answer.classList.remove("streaming");
    answer.ariaBusy = null;
  }

  function finish(done) {
    const text = done.answer ?? "";
    // Where the model's words cannot be told from the values, none of it is taken for markup.
    const parts =
      text === done.masked_answer ? [text] : withValuesMarked(text, done.masked_answer ?? "");
    fill(answer, Array.isArray(parts) ? markdown(parts) : parts);
    settle();
    fill(remarks, warnings(done.warnings));
    if (done.calculations.length) evidence.prepend(calculationList(done.calculations));
    if (done.masked_answer)
      outside.append(el("h3", "Its reply"), el("pre.reply", withTickets(done.masked_answer)));
    outside.append(receipt(done.audit_id, login));
  }

  function fail(error) {
    fill(answer); // Half an answer could be taken for a whole one.
    settle();
    fill(remarks, failure(error));
    if (!hasStarted && error.sent) start({ ...error.sent, sources: [] });
    if (error.sent) outside.append(receipt(error.sent.audit_id, login));
    if (!hasStarted)
      fill(outside, el("p.muted", "If a prompt left before this failure, the audit log holds it."));
  }

  answer.ariaBusy = "true";
  return { content, finish, fail, handlers: { start, delta: ({ text }) => answer.append(text) } };
}

/** The prompt has the question and each message on a line of its own, in double quotes. */
function quotedLines(prompt) {
  return [...prompt.matchAll(/^(?:\d+\. )?"(.*)"$/gm)].map((match) => match[1]);
}

function sourceList(sources, masked, withValuesMarked) {
  const item = (source, index) => {
    const origin = [
      source.sender,
      source.received_at && moment(source.received_at),
      source.source,
      source.section,
      source.page && `page ${source.page}`,
    ];
    const isMessage = "received_at" in source; // Otherwise it is a chunk of a document.
    const text = isMessage
      ? withValuesMarked(source.text.trim().replace(/\s+/g, " "), masked[index] ?? "")
      : source.text;
    return el("li", el("p.text", text), el("p.muted", origin.filter(Boolean).join(" · ")));
  };
  return disclosure(counted(sources.length, "source"), el("ol.items", sources.map(item)));
}

function calculationList(calculations) {
  const coverage = ({ description, entries, unread }) =>
    el(
      "p.muted",
      `Covers ${counted(entries, "entry", "entries")}: ${description}.`,
      unread > 0 && ` ${counted(unread, "message")} could not be read.`,
    );
  const item = ({ formula, result, error, exact, covers }) =>
    el(
      "li",
      el("code", withTickets(formula)),
      error ? el("p.wrong", error) : el("p.text.result", `${exact ? "=" : "≈"} ${result}`),
      covers.map(coverage),
    );
  return disclosure(
    counted(calculations.length, "calculation"),
    el("ul.items", calculations.map(item)),
  );
}

function receipt(auditId, login) {
  if (!auditId) return el("p.muted", "Nothing was sent.");
  const record = login.pages.includes("audit")
    ? el("a", { href: `#/audit/${auditId}` }, auditId)
    : auditId;
  return el(
    "p.muted",
    "Sent with a fixed instruction and any earlier turns. The exact bytes are in audit record ",
    record,
    ".",
  );
}
