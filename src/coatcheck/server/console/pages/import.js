// Importing: drop a file, see what it was taken for, correct that, and undo an import.

import * as api from "../api.js";
import { choicesForm, DATE_ORDERS } from "../parts/choices.js";
import { el, fill } from "../parts/dom.js";
import {
  attempt,
  failure,
  inPageWords,
  notice,
  outlet,
  region,
  warnings,
} from "../parts/feedback.js";
import { counted, day, moment, money, number } from "../parts/formats.js";
import { button, field, input, select } from "../parts/forms.js";
import { card, disclosure, figure, heading, row, table } from "../parts/layout.js";

const TAKEN_AS = { messages: "messages", statement: "a bank statement", contacts: "contacts" };
const VERDICTS = { true: "Yes", false: "No", null: "Too few to tell" };
const SKIPPED = ["Where", "Why it was skipped"];
const STATEMENT = ["Account", "Period", "In", "Out", "Balances add up"];
const IMPORTS = ["File", "Imported", "Added", "Accounts", "Action"];
const MOST_SHOWN_AT_ONCE = 10;

export function importPage({ most_file_bytes: mostBytes }) {
  const limit = `${mostBytes / 2 ** 20} MB`;
  const dateOrder = select("date_order", DATE_ORDERS);
  const [reports, outcome] = [el("div.stacked"), outlet()];
  const earlier = region(
    () => api.get("/v1/imports"),
    (imports) => imports.length > 0 && card("Imports", importsTable(imports, undo)),
  );
  let queue = Promise.resolve();

  function take(files) {
    for (const file of withLogsJoined(files)) {
      const state = el("div.stacked", { "aria-live": "polite" }, el("p.loading", "Waiting…"));
      const run = (query) =>
        (queue = queue.then(() => importFile(file, query, state, run)).then(earlier.load));
      reports.prepend(card(file.name, state));
      if (file.size > mostBytes) {
        fill(state, failure(new Error(`This file is over ${limit}. Use \`coatcheck import\`.`)));
      } else {
        run({ date_order: dateOrder.value });
      }
    }
  }

  async function undo({ id, name }) {
    if (!confirm(`Take out what ${name} added, with your corrections to it?`)) return;
    await attempt(outcome, async () => {
      const { messages, documents } = await api.remove(`/v1/imports/${id}`);
      const what = documents ? counted(documents, "document") : counted(messages, "message");
      fill(reports);
      fill(outcome, notice("good", `Took out ${what}.`));
    });
    await earlier.load();
  }

  earlier.load();
  return {
    content: [
      heading(
        "Import",
        "Files are read by your gateway and stored encrypted. No provider is called.",
      ),
      dropZone(take, limit),
      el("div.filters", field("Dates such as 03/04", dateOrder)),
      reports,
      outcome,
      earlier.content,
    ],
  };
}

/** The gateway takes an iPhone's database with its write-ahead log after it. */
function withLogsJoined(files) {
  const named = (name) => files.find((file) => file.name === name);
  const isBeside = ({ name }) => /-(wal|shm)$/.test(name) && named(name.slice(0, -4));
  return files
    .filter((file) => !isBeside(file))
    .map((file) => {
      const log = named(`${file.name}-wal`);
      return log ? new File([file, log], file.name) : file;
    });
}

function dropZone(take, limit) {
  const chooser = input("files", { type: "file", multiple: true, class: "unseen" });
  chooser.addEventListener("change", () => {
    take([...chooser.files]);
    chooser.value = "";
  });
  const hover = (isOver) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", isOver);
  };
  const zone = el(
    "label.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) },
    chooser,
    el("span.title", "Drop files here, or ", el("span.link", "choose them")),
    el(
      "span.muted",
      "An Android or iPhone SMS backup, a statement (CSV, Excel, OFX, QIF, CAMT, MT940 or PDF), JSON, plain text, contacts, or a document.",
    ),
    el("span.muted", `Up to ${limit} each. Importing a file twice adds nothing twice.`),
  );
  zone.addEventListener("drop", (event) => take([...event.dataTransfer.files]));
  return zone;
}

async function importFile(file, query, state, again) {
  const [bar, caption] = [
    el("progress", { "aria-label": "Progress" }),
    el("p.muted", "Sending the file"),
  ];
  const progress = ({ stage, done, total }) => {
    fill(caption, stage, done > 0 && `: ${number(done)}`, total > 0 && ` of ${number(total)}`);
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  };
  fill(state, bar, caption);
  const headers = { "X-Coatcheck-Filename": encodeURIComponent(file.name) };
  try {
    const report = await api.stream("/v1/import", { body: file, query, headers }, { progress });
    const [choices, doubt] = [el("div.stacked"), report.problems.find(({ choice }) => choice)];
    const offer = async () => fill(choices, await choicesForm(file, query, again));
    fill(state, reportOf(report), choices);
    if (doubt) await offer();
    else if (report.files[0]?.taken_as === "statement") {
      fill(choices, el("p", button("Correct how it was read", offer)));
    }
  } catch (error) {
    fill(state, failure(error));
  }
}

function reportOf(report) {
  const refusals = report.problems.filter((problem) => problem.place === null);
  const skipped = report.problems.filter((problem) => problem.place !== null);
  const nothingRead = report.added + report.duplicates + report.skipped + report.contacts === 0;
  return [
    refusals.map(({ reason }) => failure(new Error(reason))),
    nothingRead
      ? !refusals.length && notice("warn", "The file holds nothing new.")
      : counts(report),
    takenAs(report.files),
    report.files.map(({ statements }) => statements.length > 0 && statementTable(statements)),
    warnings(report.warnings),
    skipped.length > 0 && skippedRows(skipped, report.skipped),
    report.added > 0 &&
      el(
        "p",
        el("a", { href: "#/ask" }, "Ask a question"),
        " or ",
        el("a", { href: "#/spending" }, "see your spending"),
        ".",
      ),
  ];
}

function takenAs(files) {
  const documents = files.filter((file) => file.taken_as === "document").length;
  const what = documents ? counted(documents, "document") : TAKEN_AS[files[0]?.taken_as];
  return what && el("p.muted", `Read as ${what}.`);
}

const period = ({ since, until }) => `${day(since)} to ${day(until)}`;

function statementTable(statements) {
  const line = (part) => {
    const sum = (amount) => money(amount, /^[A-Z]{3}$/.test(part.currency) && part.currency);
    const fees = Number(part.fees) > 0 ? `, and ${sum(part.fees)} in fees` : "";
    return row(STATEMENT, [
      [part.bank, part.account].filter(Boolean).join(" "),
      period(part),
      sum(part.money_in),
      sum(part.money_out) + fees,
      VERDICTS[part.reconciles],
    ]);
  };
  return table(STATEMENT, statements.map(line));
}

function importsTable(imports, undo) {
  const line = (each) =>
    row(IMPORTS, [
      each.name,
      moment(each.imported_at),
      number(each.added),
      each.accounts.map((part) => `${part.account}, ${period(part)}`).join("; "),
      button("Undo", () => undo(each), "quiet", { "aria-label": `Undo ${each.name}` }),
    ]);
  return table(IMPORTS, imports.map(line));
}

function counts({ added, duplicates, skipped, contacts }) {
  const figures = contacts
    ? [figure("New contacts", number(contacts), "Their names are masked from now on")]
    : [
        figure("Added", number(added)),
        figure("Already here", number(duplicates)),
        figure("Skipped", number(skipped)),
      ];
  return el("div.figures", figures);
}

function skippedRows(problems, total) {
  const title =
    counted(Math.max(total, problems.length), "skipped part") +
    (total > problems.length ? `, of which the first ${number(problems.length)}` : "");
  const details = disclosure(
    title,
    table(
      SKIPPED,
      problems.map(({ place, reason }) => row(SKIPPED, [place, inPageWords(reason)])),
    ),
  );
  details.open = problems.length <= MOST_SHOWN_AT_ONCE;
  return details;
}
