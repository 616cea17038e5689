// A provider's key, which can be set, replaced and removed but never read.

import { h } from "../dom.js";
import { isStored, sharersOf } from "../draft.js";
import { listed, t } from "../language.js";
import { rowId } from "../order.js";
import { declaredText, said } from "../phrases.js";
import { refusedKey } from "../saving.js";
import { edit, store } from "../store.js";
import { button, link, notice } from "./controls.js";
import { labelOf, worksWithoutKey } from "./status.js";

export function keyField(provider, key) {
  const { id, metadata } = provider;
  const input = `${rowId(provider)}:key`;
  const typed = store.draft.keys.get(id);
  const removing = typed === null;
  const problem = refusedKey()?.id === id && said(refusedKey().problem);
  const set = (value) => edit((draft) => setKey(draft, id, value));
  return h(
    "div.field",
    {},
    h(
      "div.field-title",
      {},
      h("label", { for: input }, t(worksWithoutKey(provider) ? "key.optional" : "key")),
      metadata.configurationUrl && link(metadata.configurationUrl, t("key.get")),
    ),
    h("input.input", {
      id: input,
      type: "password",
      autocomplete: "new-password",
      placeholder: t(key.source && !removing ? "key.keep" : "key.paste"),
      "aria-describedby": `${input}:status ${input}:problem`,
      "aria-invalid": Boolean(problem),
      value: typed ?? "",
      oninput: (event) => set(event.target.value),
    }),
    problem && h("p.problem", { id: `${input}:problem` }, t("key.refused", { problem })),
    h(
      "div.field-title",
      {},
      h(
        `span.status.${removing ? "warn" : key.source ? "good" : "idle"}`,
        { id: `${input}:status` },
        removing ? t("key.removing") : t(`key.${key.source ?? "none"}`, key),
      ),
      isStored(key) &&
        button(
          removing ? "text-button" : "text-button.danger",
          { id: `${input}:remove`, onclick: () => set(removing ? "" : null) },
          t(removing ? "key.undo" : "key.remove"),
        ),
    ),
    removing && key.fallback && notice("warn", t(`key.fallback.${key.fallback}`, key)),
    sharing(id),
    provider.freeWithoutKey && metadata.pricing && h("p.hint", {}, declaredText(metadata.pricing)),
    metadata.credentialHint && h("p.hint", {}, declaredText(metadata.credentialHint)),
  );
}

/** One key can have only one edit, so a sharer's edit follows this one. */
function setKey(draft, id, value) {
  const { keys } = draft;
  const followers = sharersOf(store.base, draft, id).filter((each) => keys.has(each));
  for (const each of [id, ...followers]) value === "" ? keys.delete(each) : keys.set(each, value);
}

function sharing(id) {
  const sharers = sharersOf(store.base, store.draft, id);
  if (sharers.length === 0) return null;
  const names = listed(sharers.map(labelOf));
  const edited = [id, ...sharers].map((each) => store.draft.keys.get(each));
  if (edited.includes(null)) return notice("warn", t("key.shared.removing", { names }));
  if (edited.some(Boolean)) return notice("warn", t("key.shared.replacing", { names }));
  return h("p.hint", {}, t("key.shared", { names }));
}
