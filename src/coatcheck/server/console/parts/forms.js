// Controls, each with its label.

import { el } from "./dom.js";

export const button = (label, onclick, look = "plain", attributes = {}) =>
  el(`button.${look}`, { type: "button", onclick, ...attributes }, label);

export const input = (name, attributes = {}) =>
  el("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });

export const field = (label, control) => el("label.field", el("span", label), control);

export const checkbox = (name, label) =>
  el("label.check", input(name, { type: "checkbox", value: "true" }), label);

/** `choices` maps each value to its label. */
export function select(name, choices, chosen) {
  const option = ([value, label]) => el("option", { value, selected: value === chosen }, label);
  return el("select", { name }, Object.entries(choices).map(option));
}

export const namedAsTheyAre = (values) => Object.fromEntries(values.map((value) => [value, value]));

export const valuesOf = (element) => Object.fromEntries(new FormData(element));

/** `submit` gets the values, and is not called again until it has finished. */
export function form(look, submit, ...children) {
  const element = el(`form.${look}`, children);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await submit(valuesOf(element));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

/** A form that calls `apply` whenever one of its values has changed. */
export function filterForm(apply, ...fields) {
  const clear = () => {
    element.reset();
    apply();
  };
  const element = el(
    "form.filters",
    { role: "search", onchange: apply, onsubmit: (event) => event.preventDefault() },
    fields,
    button("Clear", clear, "quiet"),
  );
  return element;
}
