// What opens beneath a row: a form made from the provider's settings, and its test.

import { h } from "../dom.js";
import { BUDGETS, findSetting, textOf } from "../draft.js";
import { t } from "../language.js";
import { rowId } from "../order.js";
import { declaredText } from "../phrases.js";
import { store, toggleOpen } from "../store.js";
import { button, link, notice } from "./controls.js";
import { field, fields } from "./field.js";
import { icon } from "./icons.js";
import { keyField } from "./key-field.js";
import { testButton, testProgress } from "./test.js";

const ADDED_BY_THE_CORE = ["api_key_env", "allow_insecure_key", "allow_networks", "proxy"];

const isAdvanced = (setting) =>
  ADDED_BY_THE_CORE.includes(setting.name) || (setting.name === "base_url" && setting.default);

export function providerForm(provider, members, putFirst) {
  return h(
    "div.provider-form",
    {},
    settingsForm(provider, budgets(provider)),
    h(
      "div.form-footer",
      { key: "footer" },
      h(
        "div.actions",
        {},
        testButton(provider),
        members[0] !== provider.id && [
          button("button", { onclick: putFirst }, icon("top"), t("form.first")),
          h("p.hint", {}, whyIdle(provider, members)),
        ],
      ),
      h("div.banners", { role: "status" }, testProgress(provider)),
    ),
  );
}

/** The key and the settings of a provider or a ranker. `extra` comes before the rare ones. */
export function settingsForm(provider, extra) {
  const { id, metadata } = provider;
  const row = rowId(provider);
  const table = `providers.${id}`;
  const key = store.base.keys[id];
  const settings = (store.base.settings[table] ?? []).filter(
    ({ name }) => !(key && name === "api_key"),
  );
  const declaresNone = !key && settings.every(({ name }) => ADDED_BY_THE_CORE.includes(name));
  const those = (isWanted) => fields(row, table, settings.filter(isWanted));
  const more = `${row}:advanced`;
  const expanded = store.open.has(more);
  return [
    !key && ownConfiguration(metadata, declaresNone),
    those((each) => each.required),
    key && keyField(provider, key),
    those((each) => !each.required && !isAdvanced(each)),
    extra,
    button(
      "more.disclosure",
      { id: more, "aria-expanded": expanded, onclick: () => toggleOpen(more) },
      t("form.advanced"),
      icon("chevron"),
    ),
    expanded && those(isAdvanced),
  ];
}

function budgets(provider) {
  const inputs = BUDGETS.flatMap((table) => {
    const name = `${table}.${provider.id}`;
    const setting = findSetting(store.base, name);
    return setting ? [field(rowId(provider), table, setting, name)] : [];
  });
  return inputs.length > 0 && h("div.fields", {}, inputs);
}

/** Giving a provider its key does not make it serve, which a newcomer would not guess. */
function whyIdle({ id, kind, inUse, claims }, members) {
  const read = (name) => textOf(store.base, store.draft, name);
  if (members.includes(id)) return read(`${kind}.strategy`) === "first" && t("form.standby");
  if (kind === "fetch" && read("fetch.renderer") === id) return t("form.renderer");
  const command = `websearch disable ${id}${kind === "fetch" ? " --fetch" : ""}`;
  return !inUse && t(claims.length ? "form.claims" : "form.off", { command });
}

function ownConfiguration({ configurationUrl, configurationOwner, credentialHint }, declaresNone) {
  let where = declaresNone && t("form.inPlugin");
  if (configurationOwner) where = t("form.owner", { owner: configurationOwner });
  if (configurationUrl) where = link(configurationUrl, t("form.configuration"));
  const hint = declaredText(credentialHint);
  return (where || hint) && notice("info", where && h("p", {}, where), hint);
}
