// The providers that are switched off: in groups by what they need, under a filter.

import { h } from "../dom.js";
import { language, number, t } from "../language.js";
import { declaredText } from "../phrases.js";
import { store, toggleOpen, update } from "../store.js";
import { button, listTitle } from "./controls.js";
import { icon } from "./icons.js";
import { providerRow } from "./row.js";
import { billingOf, nameOf, worksWithoutKey } from "./status.js";

const GROUPS = ["keyless", "keyed", "hosted", "collection"];
const FILTER_FROM = 6;

export function otherProviders(kind, members) {
  const others = store.live.providers
    .filter((each) => each.kind === kind && !members.includes(each.id))
    .sort((first, second) => nameOf(first).localeCompare(nameOf(second), language));
  if (others.length === 0) return null;
  const wanted = store.filters[kind];
  const groups = Map.groupBy(
    others.filter((each) => matches(each, wanted)),
    groupOf,
  );
  return h(
    "div",
    { key: "others" },
    listTitle(t("others.title"), t("others.hint")),
    (others.length >= FILTER_FROM || wanted) && filter(kind),
    GROUPS.map((name) => groups.has(name) && group(kind, name, groups.get(name), members)),
    groups.size === 0 && h("p.empty", { role: "status" }, t("others.none", { text: wanted })),
  );
}

function groupOf(provider) {
  const { collection, billing } = provider.metadata;
  if (collection) return "collection";
  if (billing === "self-hosted") return "hosted";
  // Once it has a key that is billed, "No key needed" would read as "costs nothing".
  const billed = store.live.keys[provider.id]?.source && billingOf(provider) !== "free";
  return worksWithoutKey(provider) && !billed ? "keyless" : "keyed";
}

function matches(provider, wanted) {
  const { label, description, collection } = provider.metadata;
  const billing = billingOf(provider);
  const own = [label, description, collection].filter(Boolean);
  const ours = [billing, t(`billing.${billing}`), t(`group.${groupOf(provider)}`)];
  const plain = (text) => text.normalize("NFKC").toLowerCase();
  const text = plain([provider.id, ...own, ...own.map(declaredText), ...ours].join(" "));
  return plain(wanted)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

const filter = (kind) =>
  h(
    "div.filter",
    {},
    icon("search"),
    h("input.input", {
      id: `${kind}:filter`,
      type: "search",
      autocomplete: "off",
      "aria-label": t("others.filter"),
      placeholder: t("others.filter"),
      value: store.filters[kind],
      oninput: (event) => update(() => (store.filters[kind] = event.target.value)),
    }),
  );

function group(kind, name, providers, members) {
  const id = `${kind}:${name}:folded`;
  const expanded = !store.open.has(id) || store.filters[kind] !== "";
  return h(
    "div",
    { key: name, role: "group", "aria-label": t(`group.${name}`) },
    button(
      "group-title.disclosure",
      { id, "aria-expanded": expanded, onclick: () => toggleOpen(id) },
      t(`group.${name}`),
      h("span.badge.idle", {}, number(providers.length)),
      icon("chevron"),
    ),
    expanded &&
      h(
        "ul.rows",
        {},
        providers.map((each) => providerRow(each, members)),
      ),
  );
}
