// The frame around the pages: who is logged in, for which owner, and which page is shown.

import * as api from "./api.js";
import { askPage } from "./pages/ask.js";
import { auditPage } from "./pages/audit.js";
import { importPage } from "./pages/import.js";
import { keysPage } from "./pages/keys.js";
import { loginPage } from "./pages/login.js";
import { maskingPage } from "./pages/masking.js";
import { recordPage } from "./pages/record.js";
import { settingsPage } from "./pages/settings.js";
import { spendingPage } from "./pages/spending.js";
import { el, fill } from "./parts/dom.js";
import { attempt, empty, failure, outlet } from "./parts/feedback.js";
import { button, field, form, input } from "./parts/forms.js";
import { brand, heading } from "./parts/layout.js";

const PAGES = {
  ask: { title: "Ask", build: askPage, needsOwner: true },
  import: { title: "Import", build: importPage, needsOwner: true },
  spending: { title: "Spending", build: spendingPage, needsOwner: true },
  masking: { title: "Masking", build: maskingPage, needsOwner: true },
  settings: { title: "Settings", build: settingsPage, needsOwner: true },
  audit: { title: "Audit", build: auditPage, buildItem: recordPage },
  keys: { title: "Keys", build: keysPage },
};

const main = el("main", { tabindex: -1 });
const problems = outlet();
// A page is kept once built, so that a conversation or an import outlives a look elsewhere.
const built = new Map();

function showConsole(login) {
  const links = login.pages.map((name) => el("a", { href: `#/${name}` }, PAGES[name].title));
  const show = () => showPage(login, links);
  const toContent = button("Skip to the page", () => main.focus(), "skip");
  const nav = el("nav", { "aria-label": "Pages" }, links);
  fill(document.body, toContent, el("header.top", brand(), nav, account(login)), problems, main);
  addEventListener("hashchange", () => {
    show();
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  show();
}

function showPage(login, links) {
  const [wanted, item] = location.hash.slice(2).split("?")[0].split("/");
  const name = login.pages.includes(wanted) ? wanted : login.pages[0];
  if (name !== wanted) history.replaceState(null, "", `#/${name}`);
  for (const link of links) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  const page = PAGES[name];
  document.title = `${page.title} · Coatcheck`;
  if (page.needsOwner && login.key.role === "service" && !api.chosenOwner()) {
    const why = "A service key acts for any owner. Name one at the top of the page.";
    fill(main, heading(page.title), el("section.card", empty("Choose an owner", why)));
  } else if (item && name === wanted && page.buildItem) {
    fill(main, page.buildItem(item));
  } else {
    if (!built.has(name)) built.set(name, page.build(login));
    const { content, refresh } = built.get(name);
    fill(main, content);
    refresh?.();
  }
}

function account(login) {
  const { role, owner } = login.key;
  return el(
    "div.account",
    ["service", "admin"].includes(role) && ownerChooser(login),
    el("span.badge", owner ? `${role} · ${owner}` : role),
    button("Log out", () => attempt(problems, api.logOut), "quiet"),
  );
}

function ownerChooser({ key, owners }) {
  const name = input("owner", {
    value: api.chosenOwner() ?? (key.role === "admin" ? "me" : ""),
    list: "owners",
    required: true,
    maxlength: 200,
    pattern: ".*\\S.*",
  });
  const choose = ({ owner }) => {
    api.chooseOwner(owner.trim());
    location.reload();
  };
  return form(
    "owner",
    choose,
    field("Owner", name),
    el(
      "datalist",
      { id: "owners" },
      owners.map((value) => el("option", { value })),
    ),
    el("button", "Switch"),
  );
}

// The second click of a double click would land on whatever the first has put in that place.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.pager *)")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

try {
  const login = api.hasLogin && (await api.currentLogin());
  if (login) showConsole(login);
  else fill(document.body, loginPage({ hasEnded: api.hasLogin }));
} catch (error) {
  fill(
    document.body,
    el(
      "main.login",
      brand(),
      failure(error),
      button("Try again", () => location.reload()),
    ),
  );
}
