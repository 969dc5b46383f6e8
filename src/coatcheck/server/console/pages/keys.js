// Creating and revoking API keys.

import * as api from "../api.js";
import { el, fill } from "../parts/dom.js";
import { attempt, notice, outlet, region } from "../parts/feedback.js";
import { moment } from "../parts/formats.js";
import { button, field, form, input, namedAsTheyAre, select } from "../parts/forms.js";
import { card, heading, row, table } from "../parts/layout.js";

const ROLES = {
  proxy: "A proxy key is for a tool. It sends requests to providers, and reads nothing stored.",
  app: "An app key acts for one owner, and can read and erase all of their data.",
  service: "A service key acts for any owner that it names.",
  auditor: "An auditor key reads the masked audit log, and nothing else.",
  admin: "An admin key can do everything, for every owner.",
};
const COLUMNS = ["Key", "Role", "Owner", "Created", "Change"];

export function keysPage(login) {
  const [created, said] = [outlet(), el("div.outlet", { tabindex: -1, "aria-live": "polite" })];

  const create = (wanted) =>
    attempt(created, async () => {
      const { key } = await api.post("/v1/keys", wanted);
      fill(created, secretNotice(key)).querySelector("input").select();
      await list.load();
    });
  const revoke = (key) =>
    attempt(said, async () => {
      const own = key.id === login.key.id ? " You are logged in with it." : "";
      if (!confirm(`Revoke ${key.label || key.id} for good?${own}`)) return;
      await api.remove(`/v1/keys/${key.id}`);
      await list.load();
      fill(said, notice("good", `${key.label || key.id} is revoked.`)).focus();
    });
  const keyRow = (key) =>
    row(COLUMNS, [
      [
        key.label && `${key.label} `,
        el("code", key.id),
        key.id === login.key.id && el("span.badge.good", "this login"),
      ],
      key.role,
      key.owner,
      moment(key.created_at),
      key.revoked_at
        ? el("span.muted", `Revoked ${moment(key.revoked_at)}`)
        : button("Revoke", () => revoke(key), "small.danger", {
            "aria-label": `Revoke ${key.label || key.id}`,
          }),
    ]);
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
      card("New key", newKeyForm(create), created),
      card("All keys", said, list.content),
    ],
  };
}

function newKeyForm(create) {
  const role = select("role", namedAsTheyAre(Object.keys(ROLES)));
  const owner = input("owner", { value: "me", required: true, maxlength: 200 });
  const meaning = el("p.muted", { "aria-live": "polite" }, ROLES[role.value]);
  role.addEventListener("change", () => {
    owner.disabled = !["proxy", "app"].includes(role.value);
    fill(meaning, ROLES[role.value]);
  });
  const label = input("label", { maxlength: 200, placeholder: "What it is for" });
  return [
    form(
      "inline",
      create,
      field("Label", label),
      field("Role", role),
      field("For the owner", owner),
      el("button.primary", "Create key"),
    ),
    meaning,
  ];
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
