// The Providers tab: a section for each kind of call.

import { h } from "../dom.js";
import { membersOf, setText, textOf } from "../draft.js";
import { listed, parts, t } from "../language.js";
import { findProvider, serving } from "../order.js";
import { edit, store } from "../store.js";
import { cardHeader, notice, segmented, toggle } from "./controls.js";
import { providerRow } from "./row.js";
import { usageCard } from "./usage.js";

const STRATEGIES = { search: ["first", "failover", "merge"], fetch: ["first", "failover"] };

export function providersTab() {
  const broken = store.live.providers.filter((each) => each.kind === null);
  return [
    h(
      "div.banners",
      {},
      broken.map(({ id, reason }) =>
        notice("bad", h("strong", {}, t("plugin.broken", { name: id })), reason),
      ),
    ),
    h("div.columns", {}, section("search"), h("div.stack", {}, section("fetch"), usageCard())),
  ];
}

const read = (name) => textOf(store.base, store.draft, name);

const write = (name, text) => edit((draft) => setText(store.base, draft, name, text));

function section(kind) {
  const enabled = read(`${kind}.enabled`) === "true";
  const strategy = read(`${kind}.strategy`);
  const members = membersOf(store.base, store.draft, kind);
  const chosen = members.map((id) => findProvider(store.live, kind, id) ?? absent(kind, id));
  const others = otherProviders(kind, members);
  const title = `${kind}:title`;
  return h(
    `section.card${enabled ? "" : ".switched-off"}`,
    { id: kind, "aria-labelledby": title },
    cardHeader({
      id: title,
      symbol: kind,
      title: t(`${kind}.title`),
      subtitle: whoServes(kind),
      control: toggle({ id: `${kind}:enabled`, checked: enabled, "aria-labelledby": title }, (on) =>
        write(`${kind}.enabled`, String(on)),
      ),
    }),
    h(
      "div.strategy",
      {},
      segmented({
        name: `${kind}:strategy`,
        label: t("strategy"),
        options: STRATEGIES[kind].map((each) => [each, t(`strategy.${each}`)]),
        value: strategy,
        change: (each) => write(`${kind}.strategy`, each),
      }),
      h("p.hint", {}, t(`strategy.${strategy}.help`)),
    ),
    listTitle(t("order.title"), orderHint(kind, members)),
    orderNotice(kind, chosen),
    chosen.length > 0 &&
      h(
        "ol.rows.chosen",
        {},
        chosen.map((each) => providerRow(each, members)),
      ),
    others.length > 0 && listTitle(t("others.title"), t("others.hint")),
    others.length > 0 &&
      h(
        "ul.rows",
        {},
        others.map((each) => providerRow(each, members)),
      ),
  );
}

const listTitle = (title, hint) => h("div.list-title", {}, h("h3", {}, title), h("p", {}, hint));

/** For a provider that was uninstalled after the draft switched it on. */
const absent = (kind, id) => ({
  id,
  kind,
  status: "not-loaded",
  metadata: { label: id },
  warnings: [],
});

function otherProviders(kind, members) {
  return store.live.providers
    .filter((each) => each.kind === kind && !members.includes(each.id))
    .sort((first, second) => first.metadata.label.localeCompare(second.metadata.label));
}

function orderHint(kind, members) {
  if (members.length > 1) return t("order.drag");
  const rule = !store.draft.members.has(kind) && serving(store.live, kind)[0]?.selectedBy;
  const variable = `WEBSEARCH_${kind.toUpperCase()}_PROVIDER`;
  return ["default", "only", "environment"].includes(rule) && t(`order.${rule}`, { variable });
}

function orderNotice(kind, chosen) {
  if (chosen.length > 0) {
    const allAbsent = chosen.every((each) => each.status === "not-loaded");
    return allAbsent && h("div.inset", {}, notice("warn", t("order.absent")));
  }
  const installed = store.live.providers.some((each) => each.kind === kind);
  const automatic = store.base.config[kind].order === null && !store.base.config[kind].enabled;
  const state = !installed ? "uninstalled" : automatic ? "automatic" : "empty";
  return h("p.empty", {}, t(`order.${state}`));
}

/** Always about the saved settings, never about the draft. */
export function whoServes(kind) {
  const { enabled, order, strategy } = store.live.config[kind];
  const [first, ...rest] = serving(store.live, kind).map((each) => each.metadata.label);
  const off = !enabled || order?.length === 0;
  if (off || store.live.paused)
    return h("span.status.idle", {}, t(off ? "serves.off" : "serves.paused"));
  if (!first) return h("span.status.warn", {}, t("serves.nobody"));
  const key = rest.length ? `serves.${strategy}` : "serves.first";
  const names = strategy === "merge" ? listed([first, ...rest]) : first;
  return parts(key, { first: h("strong", {}, names), rest: listed(rest) });
}
