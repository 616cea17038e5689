// A reading is a reply that holds only for the state in which it was asked: a test's verdict,
// a trial's result, the usage figures. It keeps that state, so nothing has to remember to clear it.

import { ask } from "./api.js";
import { store, update } from "./store.js";

/**
 * Replaces the reading of that name, and ends it if it still runs. `before` is the last one that
 * got its reply. `settle` is awaited before the new reply is shown.
 */
export async function take(name, path, body, settle) {
  const former = store.readings.get(name);
  former?.running?.abort();
  const taken = {
    state: store.live,
    at: Date.now(),
    body,
    running: new AbortController(),
    before: former?.running ? former.before : former && { ...former, before: null },
  };
  update(() => store.readings.set(name, taken));
  const reply = await ask(path, body, taken.running.signal);
  await settle?.();
  update(() => Object.assign(taken, { running: null, reply, stateAtReply: store.live }));
}

export function cancel(name) {
  store.readings.get(name)?.running?.abort();
  update(() => store.readings.set(name, { cancelled: true }));
}

/** That the server did not answer is no longer worth saying once it does. */
export function reading(name) {
  const found = store.readings.get(name);
  const reconnected = found?.reply?.trouble === "offline" && found.stateAtReply !== store.live;
  return reconnected ? undefined : found;
}

/** Whether the settings, the keys and the plugins are still those of the reading. */
export const isCurrent = ({ state }) => state.stamp === store.live.stamp;
