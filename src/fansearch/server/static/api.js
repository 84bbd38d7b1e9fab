// Calls to the server, with the token where it asks for one.

export class Unauthorised extends Error {}

/** Pasting often brings spaces and invisible marks along. */
export const keepToken = (token) => sessionStorage.setItem("token", token.replace(/[\s\p{Cf}]/gu, ""));

function unreachable() {
  throw new Error("The server could not be reached.");
}

async function send(path, body, options) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json" };
  if (token && /^[!-~]+$/.test(token)) headers.Authorization = `Bearer ${token}`; // a header takes no other
  const method = body ? "POST" : "GET";
  const reply = await fetch(path, { method, headers, body: JSON.stringify(body), ...options })
    .catch(unreachable);
  if (reply.ok) return reply;
  if (reply.status === 401) throw new Unauthorised(token === null ? "" : "That token was refused.");
  const refusal = await reply.json().catch(() => null);
  throw new Error(refusal?.detail?.error ?? `The server answered ${reply.status}.`);
}

export const call = async (path, body, options) => (await send(path, body, options)).json();

/** The results so far, each time a provider ends. A stream that is cut short is an error. */
export async function* snapshots(search, signal) {
  const reply = await send("v1/search/stream", search, { signal });
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw new Error("The connection ended before the search did.");
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) {
      const snapshot = JSON.parse(line);
      yield snapshot;
      if (snapshot.done) return;
    }
  }
}
