// Save, Discard, and what follows a conflict.

import { ask } from "./api.js";
import { withoutClashes } from "./clashes.js";
import { edits, emptyDraft, findSetting, providerOf, stranded } from "./draft.js";
import { rowId } from "./order.js";
import { within } from "./phrases.js";
import { pollLater, stopPolling } from "./polling.js";
import { receive, store, update } from "./store.js";
import { showTab } from "./tabs.js";
import { renewUsage } from "./usage.js";
import { isBadNumber } from "./values.js";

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
    if (reply.state || reply.trouble === "offline") receive(reply.state ?? reply);
    if (reply.settingsSaved || reply.keysSaved?.length) forgetSaved(reply);
  });
  renewUsage();
  if (reply.error) revealRefused();
  else setTimeout(() => store.outcome === reply && dismiss(), NOTICE_MS);
  return !reply.error;
}

function forgetSaved({ revision, settingsSaved, keysSaved }) {
  if (settingsSaved) store.draft = { ...stranded(store.base, store.draft), keys: store.draft.keys };
  for (const id of keysSaved) store.draft.keys.delete(id);
  // What is left builds on our own last write, so a change made since is still a conflict.
  store.base = { ...store.live, config: { ...store.live.config, revision } };
}

/** What the core says that this setting must be, if the last save was refused for it. */
export function refusalOf(name) {
  const refusal = within(store.outcome?.error?.message, "setting.invalid")?.values;
  return refusal?.name === name ? refusal.problem : undefined;
}

/** The message about a budget names only its table, so a bad number is looked for too. */
export function refusedName() {
  const { base, draft, outcome } = store;
  if (outcome?.error?.code !== "WEB_INVALID_CONFIG") return undefined;
  const names = Object.keys(edits(base, draft).changes);
  const isBad = (name) => isBadNumber(findSetting(base, name), draft.values.get(name) ?? "");
  return names.find(refusalOf) ?? names.find(isBad);
}

/** The `id` of the provider whose key the last save was refused for, and the `problem`. */
export const refusedKey = () => within(store.outcome?.error?.message, "key.invalid")?.values;

function revealRefused() {
  const name = refusedKey() ? "key" : refusedName();
  if (!name) return;
  const owner = refusedKey()?.id ?? providerOf(name);
  const { providers, rankers, middleware } = store.live;
  const rows = [...providers, ...rankers].filter((each) => each.id === owner).map(rowId);
  const form = rows.find((each) => store.open.has(each)) ?? rows[0];
  if (form) store.open.add(form).add(`${form}:advanced`);
  const isLimit = !form && ["limits", "tools", ...middleware].includes(name.split(".")[0]);
  showTab(isLimit ? "limits" : "providers");
  const input = document.getElementById(`${form ?? (isLimit ? "limits" : "reading")}:${name}`);
  input?.focus();
  input?.closest(".field, .limit").scrollIntoView({ block: "nearest" });
}

export const dismiss = () => update(() => (store.outcome = null));

export function discard() {
  update(() => Object.assign(store, { draft: emptyDraft(), outcome: null }));
}

export function loadLatest() {
  update(() => {
    const { kept, clashes } = withoutClashes(store.draft, store.base, store.live);
    store.draft = kept;
    store.base = store.live;
    store.outcome = clashes.length ? { clashes } : null;
  });
}
