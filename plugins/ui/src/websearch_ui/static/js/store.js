// All that the page knows. Every change goes through `update`, which redraws.

import { emptyDraft, isDirty } from "./draft.js";

export const store = {
  /** The server's latest state. */
  live: null,
  /** The state that the draft builds on. It stays behind when a change is made elsewhere. */
  base: null,
  draft: emptyDraft(),
  /** Why there is no fresh state: "offline", "locked" or "crashed". */
  trouble: null,
  /** The error of settings that cannot be read. */
  problem: null,
  saving: false,
  /** How the last save ended: { error, saved }. */
  outcome: null,
  tab: "providers",
  /** The ids of the panels that are open. */
  open: new Set(),
  /** By row: { step: "asking" | "running" | "done" }, with the reply. */
  tests: new Map(),
  usage: { meters: null, error: null, loading: false, at: null },
  trial: { kind: "search", query: "", url: "", focus: "", running: false, reply: null },
  announcement: "",
};

let redraw;

export function onUpdate(listener) {
  redraw = listener;
}

export function update(change) {
  change?.();
  if (!isDirty(store.base, store.draft) && store.base !== store.live) {
    store.base = store.live;
    store.draft = emptyDraft();
  } else if (!isStale()) {
    store.base = store.live;
  }
  redraw();
}

/** Change the draft. What was said about the last save no longer holds. */
export function edit(change) {
  if (store.saving) return;
  update(() => {
    change(store.draft);
    store.outcome = null;
  });
}

export const isStale = () => store.base?.config.revision !== store.live?.config.revision;

export function receive(state) {
  store.trouble = state.trouble ?? null;
  if (state.trouble) return;
  store.problem = state.problem ?? null;
  if (state.config) store.live = state;
}

export function toggleOpen(id) {
  update(() => store.open.delete(id) || store.open.add(id));
}
