// The edits that are not saved yet. A draft holds only what the user touched.

import { orderChanges, savedMembers } from "./order.js";
import { fromText, inputText } from "./values.js";

export const emptyDraft = () => ({
  /** By dotted name: the input's text, or null to restore the default. */
  values: new Map(),
  /** By kind: the ids that are switched on, in order. */
  members: new Map(),
  /** By provider id: a new key, or null to remove the stored one. */
  keys: new Map(),
});

/** The state plugin's tables of numbers by provider. Each entry is in its provider's form. */
export const BUDGETS = ["state.monthly_budget", "state.daily_budget"];

/** The provider or ranker in whose form a setting is, if any. */
export function providerOf(name) {
  const table = ["providers", ...BUDGETS].find((each) => name.startsWith(`${each}.`));
  return table && name.slice(table.length + 1).split(".")[0];
}

/** The provider, ranker or middleware whose table holds a setting. */
export const ownerOf = (name) => name.replace(/^providers\./, "").split(".")[0];

export function findSetting(state, name) {
  const dot = name.lastIndexOf(".");
  const [table, key] = [name.slice(0, dot), name.slice(dot + 1)];
  if (BUDGETS.includes(table)) return entryOf(findSetting(state, table), key);
  return state.settings[table]?.find((each) => each.name === key);
}

function entryOf(table, id) {
  if (!table) return undefined;
  const [, value = null] =
    Object.entries(table.value ?? {}).find(([name]) => name.toLowerCase() === id) ?? [];
  const source = value === null ? "default" : "config";
  return { ...table, type: "integer", valueType: null, default: null, value, source };
}

export function textOf(state, draft, name) {
  const setting = findSetting(state, name);
  if (!draft.values.has(name)) return inputText(setting);
  return draft.values.get(name) ?? inputText(setting, setting.default);
}

export function setText(state, draft, name, text) {
  const setting = findSetting(state, name);
  const unchanged = text === null ? setting.source !== "config" : text === inputText(setting);
  if (unchanged) draft.values.delete(name);
  else draft.values.set(name, text);
}

export const membersOf = (state, draft, kind) =>
  draft.members.get(kind) ?? savedMembers(state, kind);

/** What Save sends. Untouched settings stay out: their shown values may be masked. */
export function edits(state, draft) {
  const changes = {};
  for (const [kind, members] of draft.members) {
    Object.assign(changes, orderChanges(state, kind, members));
  }
  for (const [name, text] of draft.values) {
    const setting = findSetting(state, name);
    const blankSecret = setting?.secret && text?.trim() === "";
    if (setting && !blankSecret) changes[name] = fromText(setting, text);
  }
  const keys = [...draft.keys].filter(([id, key]) => state.keys[id] && key?.trim() !== "");
  return { changes, keys: Object.fromEntries(keys) };
}

export function countEdits(state, draft) {
  if (!state) return 0;
  const { changes, keys } = edits(state, draft);
  return Object.keys(changes).length + Object.keys(keys).length;
}

/** The edits whose plugin has gone. They cannot be saved now, and wait for it to return. */
export const stranded = (state, draft) => ({
  ...emptyDraft(),
  values: new Map([...draft.values].filter(([name]) => !findSetting(state, name))),
  keys: new Map([...draft.keys].filter(([id]) => !state.keys[id])),
});

export function strandedOwners(state, draft) {
  const { values, keys } = stranded(state, draft);
  return [...new Set([...[...values.keys()].map(ownerOf), ...keys.keys()])];
}

export const isDirty = (state, draft) =>
  countEdits(state, draft) > 0 || strandedOwners(state, draft).length > 0;

/** Whether Save would change the provider's settings, its budgets or its key. */
export function touchesProvider(state, draft, id) {
  const { changes, keys } = edits(state, draft);
  const isOwn = (name) => providerOf(name) === id;
  const changesKey = (other) => other === id || sharersOf(state, draft, other).includes(id);
  return Object.keys(keys).some(changesKey) || Object.keys(changes).some(isOwn);
}

/** The other providers that read the key which is saved for `id`. */
export function sharersOf(state, draft, id) {
  const variable = (each) =>
    draft.values.get(`providers.${each}.api_key_env`)?.trim() || state.keys[each].variable;
  // A key in config.toml is one provider's alone.
  const isOwn = (each) => state.keys[each].source === "config" && !draft.keys.get(each);
  return Object.keys(state.keys).filter(
    (other) => other !== id && variable(other) === variable(id) && !isOwn(other) && !isOwn(id),
  );
}

export const isStored = (key) => ["config", "credentials"].includes(key?.source);
