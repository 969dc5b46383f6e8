// Creating and revoking API keys.

import * as api from "../api.js";
import { el, fill } from "../parts/dom.js";
import { attempt, notice, outlet, region } from "../parts/feedback.js";
import { counted, day, moment, number } from "../parts/formats.js";
import { button, field, form, input, namedAsTheyAre, select } from "../parts/forms.js";
import { card, heading, row, table } from "../parts/layout.js";

const ROLES = {
  proxy: "A proxy key is for a tool. It sends requests to providers, and reads nothing stored.",
  forwarder: "A forwarder key adds messages for one owner, and does nothing else.",
  app: "An app key acts for one owner, and can read and erase all of their data.",
  service: "A service key acts for any owner that it names.",
  auditor: "An auditor key reads the masked audit log, and nothing else.",
  admin: "An admin key can do everything, for every owner.",
};
const COLUMNS = ["Key", "Role", "May use", "Last used", "Tokens this month", "Change"];
const OF_ONE_OWNER = ["proxy", "forwarder", "app"];

export function keysPage(login) {
  const [created, said] = [outlet(), el("div.outlet", { tabindex: -1, "aria-live": "polite" })];

  const create = (values) =>
    attempt(created, async () => {
      const { role, owner } = values;
      const { key } = await api.post("/v1/keys", { role, owner, ...choicesIn(values) });
      fill(created, secretNotice(key)).querySelector("input").select();
      await list.load();
    });
  const changed = async (what) => {
    await list.load();
    fill(said, notice("good", what)).focus();
  };
  const revoke = (key) =>
    attempt(said, async () => {
      const own = key.id === login.key.id ? " You are logged in with it." : "";
      if (!confirm(`Revoke ${nameOf(key)} for good?${own}`)) return;
      await api.remove(`/v1/keys/${key.id}`);
      await changed(`${nameOf(key)} is revoked.`);
    });
  const edit = (key, shown) => {
    const problems = outlet();
    const save = (values) =>
      attempt(problems, async () => {
        await api.patch(`/v1/keys/${key.id}`, choicesIn(values));
        await changed(`${nameOf(key)} is changed.`);
      });
    const editor = form(
      "correction",
      save,
      el("div.fields", choiceFields(login, key)),
      el("div.actions", el("button.primary", "Save"), button("Cancel", list.load)),
      problems,
    );
    shown.replaceWith(el("tr.editing", el("td", { colspan: COLUMNS.length }, editor)));
    editor.elements[0].focus();
  };
  const keyRow = (key) => {
    const action = (label, act, look) =>
      button(label, act, look, { "aria-label": `${label} ${nameOf(key)}` });
    const shown = row(COLUMNS, [
      [
        key.label && `${key.label} `,
        el("code", key.id),
        key.id === login.key.id && el("span.badge.good", "this login"),
        el("p.muted", `Created ${moment(key.created_at)}`),
      ],
      key.owner ? `${key.role}, for ${key.owner}` : key.role,
      allowance(key),
      key.last_used_at ? moment(key.last_used_at) : el("span.muted", "No use seen"),
      [key.tokens_this_month, key.limits.monthly_tokens]
        .filter((count) => count !== null)
        .map(number)
        .join(" of "),
      key.revoked_at
        ? el("span.muted", `Revoked ${moment(key.revoked_at)}`)
        : el(
            "div.actions",
            action("Edit", () => edit(key, shown), "small"),
            action("Revoke", () => revoke(key), "small.danger"),
          ),
    ]);
    return shown;
  };
  const list = region(
    () => api.get("/v1/keys"),
    (keys) => table(COLUMNS, keys.toReversed().map(keyRow)),
  );

  return {
    refresh: () => {
      fill(created); // A secret does not wait here for whoever comes by next.
      return list.load();
    },
    content: [
      heading("Keys", "Each app, service and person gets a key of its own."),
      card("New key", newKeyForm(login, create), created),
      card("All keys", said, list.content),
    ],
  };
}

const nameOf = (key) => key.label || key.id;

function allowance({ role, policy, limits, expires }) {
  const hasExpired = expires && expires < new Date().toISOString().slice(0, 10);
  return [
    ["auditor", "forwarder"].includes(role) ? "No model" : limits.models.join(", ") || "Any model",
    limits.requests_per_minute && `${counted(limits.requests_per_minute, "request")} a minute`,
    policy && `policy ${policy}`,
    expires && `${hasExpired ? "expired after" : "until"} ${day(expires)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function choiceFields({ policies }, { label, policy, limits = {}, expires } = {}) {
  const count = (name) =>
    input(name, { type: "number", min: 1, value: limits[name], placeholder: "No limit" });
  const named = namedAsTheyAre([...policies, policy].filter(Boolean));
  return [
    field("Label", input("label", { value: label, maxlength: 200, placeholder: "What it is for" })),
    field("Policy", select("policy", { "": "The general one", ...named }, policy)),
    field("Models", input("models", { value: limits.models?.join(", "), placeholder: "Any" })),
    field("Requests a minute", count("requests_per_minute")),
    field("Tokens a month", count("monthly_tokens")),
    field("Last day (UTC)", input("expires", { type: "date", value: expires })),
  ];
}

const choicesIn = (values) => ({
  label: values.label.trim(),
  policy: values.policy || null,
  models: values.models.match(/[^\s,]+/g) ?? [],
  requests_per_minute: Number(values.requests_per_minute) || null,
  monthly_tokens: Number(values.monthly_tokens) || null,
  expires: values.expires || null,
});

function newKeyForm(login, create) {
  const role = select("role", namedAsTheyAre(Object.keys(ROLES)));
  const owner = input("owner", { value: "me", required: true, maxlength: 200 });
  const meaning = el("p.muted", { "aria-live": "polite" }, ROLES[role.value]);
  role.addEventListener("change", () => {
    owner.disabled = !OF_ONE_OWNER.includes(role.value);
    fill(meaning, ROLES[role.value]);
  });
  const [label, ...limits] = choiceFields(login);
  return form(
    "stacked",
    create,
    el("div.filters", label, field("Role", role), field("For the owner", owner), limits),
    meaning,
    el("p", el("button.primary", "Create key")),
  );
}

function secretNotice(secret) {
  const shown = input("secret", { value: secret, readonly: true, "aria-label": "The new key" });
  const copy = button("Copy", async () => {
    shown.select();
    // Beyond loopback and without TLS there is no clipboard, and the selection has to do.
    const isCopied = await navigator.clipboard?.writeText(secret).then(
      () => true,
      () => false,
    );
    fill(copy, isCopied ? "Copied" : "Press Ctrl+C");
  });
  return notice(
    "good",
    "Copy this key now. It cannot be shown again.",
    el("div.secret", shown, copy),
  );
}
