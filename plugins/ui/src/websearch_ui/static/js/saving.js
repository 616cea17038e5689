// Save, Discard, and what follows a conflict.

import { ask } from "./api.js";
import { countEdits, edits, emptyDraft, withoutClashes } from "./draft.js";
import { rowId } from "./order.js";
import { pollLater, stopPolling } from "./polling.js";
import { receive, store, update } from "./store.js";

const NOTICE_MS = 4000;

/** Resolves to whether everything was saved. */
export async function save() {
  if (store.saving) return false;
  const sent = edits(store.base, store.draft);
  stopPolling();
  update(() => Object.assign(store, { saving: true, outcome: null }));
  const reply = await ask("save", { revision: store.base.config.revision, ...sent });
  pollLater();
  update(() => {
    store.saving = false;
    store.outcome = reply;
    store.tests.clear();
    if (reply.state) receive(reply.state);
    if (reply.settingsSaved || reply.keysSaved?.length) forgetSaved(reply);
  });
  if (reply.error) revealRefused(Object.keys(sent.changes));
  else setTimeout(() => store.outcome === reply && dismiss(), NOTICE_MS);
  return !reply.error;
}

function forgetSaved({ revision, settingsSaved, keysSaved }) {
  if (settingsSaved) store.draft = { ...emptyDraft(), keys: store.draft.keys };
  for (const id of keysSaved) store.draft.keys.delete(id);
  // What is left builds on our own last write, so a change made since is still a conflict.
  store.base = { ...store.live, config: { ...store.live.config, revision } };
}

/** The core's message about one setting names it, and goes on to say what it must be. */
export function refusalOf(name) {
  return store.outcome?.error?.message.split(`: ${name} `)[1];
}

function revealRefused(names) {
  const name = names.find(refusalOf);
  const [table, id] = name?.split(".") ?? [];
  if (!["limits", "providers"].includes(table)) return;
  const rows = store.live.providers.filter((each) => each.id === id).map(rowId);
  const form = table === "limits" ? table : (rows.find((each) => store.open.has(each)) ?? rows[0]);
  update(() => {
    store.tab = table;
    store.open.add(form).add(`${form}:advanced`);
  });
  document.getElementById(`${form}:${name}`)?.focus();
}

export const dismiss = () => update(() => (store.outcome = null));

export function discard() {
  update(() => Object.assign(store, { draft: emptyDraft(), outcome: null }));
}

export function loadLatest() {
  update(() => {
    const before = countEdits(store.base, store.draft);
    store.draft = withoutClashes(store.draft, store.base, store.live);
    const dropped = before - countEdits(store.base, store.draft);
    store.base = store.live;
    store.outcome = dropped ? { dropped } : null;
  });
}
