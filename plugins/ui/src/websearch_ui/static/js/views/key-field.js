// A provider's key, which can be set, replaced and removed but never read.

import { h } from "../dom.js";
import { isStored } from "../draft.js";
import { t } from "../language.js";
import { rowId } from "../order.js";
import { edit, store } from "../store.js";
import { button, link } from "./controls.js";
import { needsKey } from "./status.js";

export function keyField(provider, key) {
  const { id, metadata } = provider;
  const input = `${rowId(provider)}:key`;
  const typed = store.draft.keys.get(id);
  const removing = typed === null;
  const set = (value) => edit(({ keys }) => (value === "" ? keys.delete(id) : keys.set(id, value)));
  return h(
    "div.field",
    {},
    h(
      "div.field-title",
      {},
      h("label", { for: input }, t(key.optional && !needsKey(provider) ? "key.optional" : "key")),
      metadata.configurationUrl && link(metadata.configurationUrl, t("key.get")),
    ),
    h("input.input", {
      id: input,
      type: "password",
      autocomplete: "new-password",
      placeholder: t(key.source && !removing ? "key.keep" : "key.paste"),
      "aria-describedby": `${input}:status`,
      value: typed ?? "",
      oninput: (event) => set(event.target.value),
    }),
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
    metadata.credentialHint && h("p.hint", {}, metadata.credentialHint),
  );
}
