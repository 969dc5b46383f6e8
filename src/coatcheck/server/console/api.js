// Calls to the gateway. A failure is an Error whose message is fit to show.

// Unlike the cookie, local storage belongs to this port alone.
const TOKEN = "coatcheck.csrf";
const OWNER = "coatcheck.owner";
const KEPT = "coatcheck.kept.";
const UNREACHABLE = "The gateway cannot be reached. Is `coatcheck serve` still running?";
const CUT_SHORT = "The connection was lost before the gateway had finished.";

const token = localStorage.getItem(TOKEN);

export const hasLogin = token !== null;
export const chosenOwner = () => sessionStorage.getItem(OWNER);
export const chooseOwner = (name) => sessionStorage.setItem(OWNER, name);

export const get = (path, query) => call("GET", path, { query });
export const post = (path, json) => call("POST", path, { json });
export const patch = (path, json) => call("PATCH", path, { json });
export const upload = (path, body, query) => call("POST", path, { body, query });
export const remove = (path) => call("DELETE", path);

/** Outlives a reload of this tab. The browser holds it sealed, and only the gateway can open it. */
export async function keep(name, value) {
  const { text } = await post("/console/seal", { text: JSON.stringify(value) });
  sessionStorage.setItem(`${KEPT}${name}`, text);
}

export async function kept(name) {
  const text = sessionStorage.getItem(`${KEPT}${name}`);
  return text && JSON.parse((await post("/console/unseal", { text })).text);
}

export const drop = (name) => sessionStorage.removeItem(`${KEPT}${name}`);

export async function logIn(key) {
  localStorage.setItem(TOKEN, (await post("/console/login", { key })).csrf_token);
  restart();
}

export async function logOut() {
  await remove("/console/login");
  localStorage.removeItem(TOKEN);
  history.replaceState(null, "", location.pathname);
  restart();
}

/** The outlook of the key that is logged in, or null if its login has ended. */
export async function currentLogin() {
  const response = await reach("GET", "/console/login");
  if (![401, 403].includes(response.status)) return (await checked(response)).json();
  localStorage.removeItem(TOKEN);
  return null;
}

/** Posts, tells `handlers` of each event by its name, and gives the data of `done`. */
export async function stream(path, options, handlers) {
  const response = await send("POST", path, options);
  for await (const { name, data } of eventsOf(response)) {
    if (name === "error") throw failureOf(data);
    if (name === "done") return data;
    handlers[name]?.(data);
  }
  throw new Error(CUT_SHORT);
}

export async function download(path, query, name, method = "GET") {
  const response = await send(method, path, { query });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

async function call(method, path, options) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

async function send(method, path, options) {
  const response = await reach(method, path, options);
  if (response.status === 401 && path.startsWith("/v1/")) restart();
  return checked(response);
}

function reach(method, path, { query = {}, json, body, headers = {}, signal } = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const owner = chosenOwner();
  return fetch(given.length ? `${path}?${new URLSearchParams(given)}` : path, {
    method,
    signal,
    body: json ? JSON.stringify(json) : body,
    headers: {
      ...headers,
      ...(json && { "Content-Type": "application/json" }),
      ...(token && { "X-CSRF-Token": token }),
      ...(owner && { "X-Coatcheck-Owner": asHeader(owner) }),
    },
  }).catch(() => Promise.reject(new Error(UNREACHABLE)));
}

async function checked(response) {
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  throw failureOf(refusal, `The gateway answered ${response.status}.`);
}

/** `sent` is the masked prompt of a question that left and got no answer. */
const failureOf = (body, otherwise) =>
  Object.assign(new Error(body?.error?.message ?? otherwise), { sent: body?.sent });

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const frames = (unfinished + value).split("\n\n");
    unfinished = frames.pop();
    for (const frame of frames) {
      const [, name, data] = frame.match(/^event: (\w+)\ndata: (.*)$/s);
      yield { name, data: JSON.parse(data) };
    }
  }
}

/** A header takes bytes, and the gateway reads them as UTF-8. */
function asHeader(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/** Loading the page again is what makes sure that nothing of the last login stays on it. */
function restart() {
  sessionStorage.clear();
  location.reload();
}

// Another tab has logged in or out.
addEventListener("storage", (event) => event.key === TOKEN && restart());
