// How a provider stands, in the page's words.

import { h } from "../dom.js";
import { listed, parts, t } from "../language.js";
import { isHeld, selected, serving } from "../order.js";
import { declaredText, said, within } from "../phrases.js";
import { store } from "../store.js";
import { errorTitle } from "./failure.js";
import { fieldLabel } from "./field.js";

const TONES = { available: "good", broken: "bad", conflict: "bad", "not-loaded": "warn" };

export const isLoaded = ({ status }) => !["not-loaded", "broken"].includes(status);

/** Search and fetch share one key, which only one of them may need. */
export function worksWithoutKey(provider) {
  const key = store.live.keys[provider.id];
  if (!key || (!key.source && provider.status === "available")) return true;
  return key.optional && !provider.missing.includes("api_key");
}

export const nameOf = ({ metadata }) => declaredText(metadata.label);

export function labelOf(id) {
  const found = [...store.live.providers, ...store.live.rankers].find((each) => each.id === id);
  return found ? nameOf(found) : id;
}

/** One that is switched off may lack a key without that being a worry. */
export function statusLine(provider, on) {
  if (isHeld(provider)) return h("span.status.warn", {}, t("status.held"));
  const why = shortReason(provider);
  const tone = TONES[provider.status] ?? (on ? "warn" : "idle");
  const status = provider.status === "not-loaded" && !on ? "dropped" : provider.status;
  return h(`span.status.${tone}`, {}, t(`status.${status}`), why && t("status.reason", { why }));
}

/** Why it is held back, and its warnings, such as that its new code needs a restart. */
export const remarks = (provider) =>
  [provider.status === "available" && provider.reason, ...provider.warnings]
    .filter(Boolean)
    .map((text) => h("p.remark.warn", {}, said(text)));

/** What a call costs as the provider is set up now. */
export const billingOf = ({ freeWithoutKey, metadata }) =>
  freeWithoutKey ? "free" : metadata.billing;

/** The core's reasons name commands. Where the form below is the remedy, say that instead. */
function shortReason(provider) {
  const { status, reason, missing } = provider;
  if (status === "disabled") return t("reason.disabled");
  if (["available", "not-loaded"].includes(status)) return null;
  const [name] = missing;
  // A mistake in its settings is told first, even if it also lacks something.
  if (!name || !["key.missing", "setting.missing"].some((id) => within(reason, id)))
    return said(reason);
  return name === "api_key" ? t("reason.key") : t("reason.setting", { name: fieldLabel({ name }) });
}

/** The error of every call of this kind, unless the switches and the rows already show it. */
export function mistake(kind) {
  const obstacle = store.live.obstacles[kind];
  const shown = ["WEB_DISABLED", "WEB_CONFIG_SAVE_FAILED", "WEB_PROVIDER_UNAVAILABLE"];
  if (store.live.config[kind].order) shown.push("WEB_PROVIDER_CONFIGURED_UNAVAILABLE");
  return obstacle && !shown.includes(obstacle.code) ? obstacle : null;
}

/** Always about the saved settings, never about the draft. */
export function whoServes(kind) {
  const { config, obstacles, paused } = store.live;
  const { enabled, strategy } = config[kind];
  const status = (tone, key, values) => h(`span.status.${tone}`, {}, t(`serves.${key}`, values));
  if (!enabled) return status("idle", "off");
  if (paused) return status("idle", "paused");
  if (obstacles[kind]?.code === "WEB_DISABLED") return status("warn", "none");
  if (mistake(kind)) return status("bad", "failing", { cause: errorTitle(mistake(kind)) });
  if (obstacles[kind]) return status("warn", "nobody");
  const [first, ...rest] = serving(store.live, kind).map(nameOf);
  if (!first)
    return status("bad", "held", { names: listed(selected(store.live, kind).map(nameOf)) });
  const key = rest.length ? `serves.${strategy}` : "serves.first";
  const names = strategy === "merge" ? listed([first, ...rest]) : first;
  return parts(key, { first: h("strong", {}, names), rest: listed(rest) });
}
