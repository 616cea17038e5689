// What makes the server ask a provider. None of it is ever done by polling.

import { ask } from "./api.js";
import { store, update } from "./store.js";

export async function loadUsage() {
  if (store.usage.loading) return;
  update(() => (store.usage.loading = true));
  const { meters, error } = await ask("usage");
  update(() => {
    Object.assign(store.usage, { error, loading: false }, meters && { meters, at: Date.now() });
  });
}

export async function runTest(row, { id, kind }) {
  update(() => store.tests.set(row, { step: "running" }));
  const reply = await ask("test", { provider: id, kind });
  update(() => store.tests.set(row, { step: "done", ...reply }));
  // Some vendors tell their quota only in the reply to a call.
  if (reply.result) await loadUsage();
}

export async function runTrial() {
  const { kind, query, url, focus, running } = store.trial;
  if (running) return;
  update(() => Object.assign(store.trial, { running: true, reply: null }));
  const reply = await ask("try", {
    tool: `web_${kind}`,
    arguments: kind === "search" ? { queries: [query] } : { url, focus: focus.trim() || null },
  });
  update(() => Object.assign(store.trial, { running: false, reply }));
}
