// Importing: drop a file, watch it go in, read what was skipped.

import * as api from "../api.js";
import { el, fill } from "../parts/dom.js";
import { failure, notice, warnings } from "../parts/feedback.js";
import { counted, number } from "../parts/formats.js";
import { field, input, select } from "../parts/forms.js";
import { card, disclosure, figure, heading, row, table } from "../parts/layout.js";

const DATE_ORDERS = {
  "": "Work it out from the file",
  "day-first": "Day first (31/12)",
  "month-first": "Month first (12/31)",
};
const TAKEN_AS = { messages: "messages", statement: "a bank statement", contacts: "contacts" };
const COLUMNS = ["Where", "Why it was skipped"];
const MOST_SHOWN_AT_ONCE = 10;

export function importPage({ most_file_bytes: mostBytes }) {
  const limit = `${mostBytes / 2 ** 20} MB`;
  const dateOrder = select("date_order", DATE_ORDERS);
  const reports = el("div.stacked");
  let queue = Promise.resolve();

  function take(files) {
    for (const file of files) {
      const state = el("div.stacked", { "aria-live": "polite" }, el("p.loading", "Waiting…"));
      const query = { date_order: dateOrder.value };
      reports.prepend(card(file.name, state));
      if (file.size > mostBytes) {
        fill(state, failure(new Error(`This file is over ${limit}. Use \`coatcheck import\`.`)));
      } else {
        queue = queue.then(() => importFile(file, query, state));
      }
    }
  }

  return {
    content: [
      heading(
        "Import",
        "Files are read by your gateway and stored encrypted. No provider is called.",
      ),
      dropZone(take, limit),
      el("div.filters", field("Dates such as 03/04", dateOrder)),
      reports,
    ],
  };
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
      "An Android or iPhone SMS backup, a bank statement in CSV or Excel, JSON, plain text, contacts, or a document.",
    ),
    el("span.muted", `Up to ${limit} each. Importing a file twice adds nothing twice.`),
  );
  zone.addEventListener("drop", (event) => take([...event.dataTransfer.files]));
  return zone;
}

async function importFile(file, query, state) {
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
    fill(
      state,
      reportOf(await api.stream("/v1/import", { body: file, query, headers }, { progress })),
    );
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
      COLUMNS,
      problems.map(({ place, reason }) => row(COLUMNS, [place, reason])),
    ),
  );
  details.open = problems.length <= MOST_SHOWN_AT_ONCE;
  return details;
}
