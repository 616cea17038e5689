// How a provider stands, in the page's words.

import { h } from "../dom.js";
import { t } from "../language.js";
import { store } from "../store.js";
import { fieldLabel } from "./field.js";

const TONES = { available: "good", broken: "bad", conflict: "bad", "not-loaded": "warn" };

export const isLoaded = ({ status }) => !["not-loaded", "broken"].includes(status);

export const needsKey = ({ id, reason }) => reason?.startsWith(`${id} has no key.`);

export const labelOf = (id) =>
  store.live.providers.find((each) => each.id === id)?.metadata.label ?? id;

/** One that is switched off may lack a key without that being a worry. */
export function statusLine(provider, on) {
  const why = reason(provider);
  const tone = TONES[provider.status] ?? (on ? "warn" : "idle");
  const status = provider.status === "not-loaded" && !on ? "dropped" : provider.status;
  return h(`span.status.${tone}`, {}, t(`status.${status}`), why && t("status.reason", { why }));
}

/** What a middleware says of an available provider, such as that its budget is spent. */
export const remark = ({ status, reason }) =>
  status === "available" && reason && h("p.remark.warn", {}, reason);

/** The core's reasons name commands. Where the form below is the remedy, say that instead. */
function reason(provider) {
  const { id, status, reason: said } = provider;
  if (status === "disabled") return t("reason.disabled");
  if (["available", "not-loaded"].includes(status)) return null;
  if (status !== "unavailable") return said;
  if (needsKey(provider)) return t("reason.key");
  const missing = store.live.settings[`providers.${id}`]?.find((setting) =>
    said.startsWith(`${id} has no ${setting.name}.`),
  );
  return missing ? t("reason.setting", { name: fieldLabel(missing) }) : said;
}
