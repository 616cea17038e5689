// Bringing a draft onto settings that were changed elsewhere.

import { emptyDraft, findSetting, ownerOf } from "./draft.js";
import { same, savedMembers } from "./order.js";
import { asText, inputText } from "./values.js";

/** For each part of a draft: what saving an entry would overwrite in that state. */
const OVERWRITTEN = {
  values(state, name) {
    const setting = findSetting(state, name);
    // A stored secret is never shown, so only its owner's stamp can tell that it was replaced.
    const hidden = setting?.secret || asText(setting?.value).includes("[hidden]");
    return (
      setting && [setting.value, hidden && setting.source === "config" && stampOf(state, name)]
    );
  },
  members: ({ config }, kind) => [config[kind].order, config[kind].disabled],
  keys: (state, id) => state.keys[id]?.stamp,
};

/** An edit that was made elsewhere too, or whose save went through unconfirmed, is no clash. */
const IS_SAVED = {
  values: (state, name, text) => text && text === inputText(findSetting(state, name)),
  members: (state, kind, members) => same(members, savedMembers(state, kind)),
  keys: (state, id, key) => key === null && state.keys[id]?.source === null,
};

const stampOf = (state, name) => state.accounts[ownerOf(name)];

/** The edits that overwrite nothing of what changed, and the [part, name] of each other one. */
export function withoutClashes(draft, base, live) {
  const kept = emptyDraft();
  const clashes = [];
  for (const [part, overwritten] of Object.entries(OVERWRITTEN)) {
    for (const [name, value] of draft[part]) {
      if (IS_SAVED[part](live, name, value)) continue;
      const now = overwritten(live, name);
      if (now === undefined || same(now, overwritten(base, name))) kept[part].set(name, value);
      else clashes.push([part, name]);
    }
  }
  return { kept, clashes };
}
