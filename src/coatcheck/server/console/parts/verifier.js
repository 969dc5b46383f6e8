// Checking an export that an auditor has kept.

import * as api from "../api.js";
import { el, fill } from "./dom.js";
import { attempt, failure, notice, outlet } from "./feedback.js";
import { field, form, input } from "./forms.js";
import { card } from "./layout.js";

export function fileVerifier() {
  const verdict = outlet();
  const verify = ({ file, kept, public_key }) =>
    attempt(verdict, async () => {
      const given = { export: await file.text(), checkpoints: await kept.text(), public_key };
      const { error, said } = await api.post("/v1/audit/verification", given);
      fill(verdict, error ? failure({ message: error }) : notice("good", said.join(" ")));
    });
  return card(
    "Verify a file",
    form(
      "inline",
      verify,
      field("Export", input("file", { type: "file", required: true })),
      field("Checkpoints that you kept", input("kept", { type: "file" })),
      field("Public key", input("public_key", { placeholder: "This gateway's" })),
      el("button", "Verify"),
    ),
    verdict,
  );
}
