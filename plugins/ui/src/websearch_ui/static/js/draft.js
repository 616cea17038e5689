// The edits that are not saved yet. A draft holds only what the user touched.

import { orderChanges, same, savedMembers } from "./order.js";
import { asText, fromText } from "./values.js";

export const emptyDraft = () => ({
  /** By dotted name: the input's text, or null to restore the default. */
  values: new Map(),
  /** By kind: the ids that are switched on, in order. */
  members: new Map(),
  /** By provider id: a new key, or null to remove the stored one. */
  keys: new Map(),
});

export function findSetting(state, name) {
  const dot = name.lastIndexOf(".");
  return state.settings[name.slice(0, dot)]?.find((each) => each.name === name.slice(dot + 1));
}

export function textOf(state, draft, name) {
  const setting = findSetting(state, name);
  if (!draft.values.has(name)) return asText(setting.value);
  return draft.values.get(name) ?? asText(setting.default);
}

export function setText(state, draft, name, text) {
  const setting = findSetting(state, name);
  const unchanged = text === null ? setting.source !== "config" : text === asText(setting.value);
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

export const isDirty = (state, draft) => countEdits(state, draft) > 0;

export function touchesProvider(state, draft, id) {
  const { changes, keys } = edits(state, draft);
  const inTable = (name) => name.startsWith(`providers.${id}.`);
  return Object.hasOwn(keys, id) || Object.keys(changes).some(inTable);
}

/** The edits that overwrite nothing of what changed between `base` and `live`. */
export function withoutClashes(draft, base, live) {
  const kept = (entries, isUntouched) =>
    new Map([...entries].filter(([name]) => isUntouched(name)));
  const unchanged = (read) => same(read(base), read(live));
  // A stored secret is never shown, so there is no telling whether it was replaced.
  const holdsSecret = (setting) =>
    setting?.source === "config" && (setting.secret || asText(setting.value).includes("[hidden]"));
  return {
    values: kept(
      draft.values,
      (name) =>
        unchanged((state) => findSetting(state, name)) && !holdsSecret(findSetting(live, name)),
    ),
    members: kept(draft.members, (kind) =>
      unchanged(({ config }) => [config[kind].order, config[kind].disabled]),
    ),
    keys: kept(
      draft.keys,
      (id) => unchanged((state) => state.keys[id]) && !isStored(live.keys[id]),
    ),
  };
}

export const isStored = (key) => ["config", "credentials"].includes(key?.source);
