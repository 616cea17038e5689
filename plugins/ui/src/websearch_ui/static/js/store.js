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
  /** How the last save ended: the server's reply. After Load latest: { clashes }. */
  outcome: null,
  /** The ids of the panels that are open. */
  open: new Set(),
  /** By kind: the text that narrows its list of providers. */
  filters: { search: "", fetch: "" },
  /** By row for a test, by kind for a trial, and "usage". See readings.js. */
  readings: new Map(),
  trial: { kind: "search", query: "", read: false, url: "", part: "focus", focus: "", find: "" },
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
