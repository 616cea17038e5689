// What opens beneath a row: a form made from the provider's settings, and its test.

import { runTest } from "../calls.js";
import { h } from "../dom.js";
import { textOf, touchesProvider } from "../draft.js";
import { duration, t } from "../language.js";
import { rowId } from "../order.js";
import { save } from "../saving.js";
import { store, toggleOpen, update } from "../store.js";
import { button, link, notice, spinner } from "./controls.js";
import { field } from "./field.js";
import { icon } from "./icons.js";
import { keyField } from "./key-field.js";

const ADDED_BY_THE_CORE = ["api_key_env", "allow_insecure_key", "allow_networks", "proxy"];

const isAdvanced = (setting) =>
  ADDED_BY_THE_CORE.includes(setting.name) || (setting.name === "base_url" && setting.default);

export function providerForm(provider, members, putFirst) {
  const { id, metadata } = provider;
  const row = rowId(provider);
  const table = `providers.${id}`;
  const key = store.base.keys[id];
  const settings = (store.base.settings[table] ?? []).filter(
    ({ name }) => !(key && name === "api_key"),
  );
  const declaresNone = !key && settings.every(({ name }) => ADDED_BY_THE_CORE.includes(name));
  const fields = (chosen) =>
    chosen.length > 0 &&
    h(
      "div.fields",
      {},
      chosen.map((each) => field(row, table, each)),
    );
  const more = `${row}:advanced`;
  const expanded = store.open.has(more);
  return h(
    "div.provider-form",
    {},
    h(
      "div.banners",
      {},
      provider.warnings.map((warning) => notice("warn", warning)),
    ),
    !key && ownConfiguration(metadata, declaresNone),
    fields(settings.filter((each) => each.required)),
    key && keyField(provider, key),
    fields(settings.filter((each) => !each.required && !isAdvanced(each))),
    button(
      "more.disclosure",
      { id: more, "aria-expanded": expanded, onclick: () => toggleOpen(more) },
      t("form.advanced"),
      icon("chevron"),
    ),
    expanded && fields(settings.filter(isAdvanced)),
    h(
      "div.form-footer",
      {},
      h(
        "div.actions",
        {},
        testButton(provider),
        members[0] !== id && [
          button("button", { onclick: putFirst }, icon("top"), t("form.first")),
          h("p.hint", {}, whyIdle(provider, members)),
        ],
      ),
      h("div.banners", { role: "status" }, testProgress(provider)),
    ),
  );
}

/** Giving a provider its key does not make it serve, which a newcomer would not guess. */
function whyIdle({ id, kind, inUse }, members) {
  if (!members.includes(id)) return !inUse && t("form.off");
  return textOf(store.base, store.draft, `${kind}.strategy`) === "first" && t("form.standby");
}

function ownConfiguration({ configurationUrl, configurationOwner, credentialHint }, declaresNone) {
  let where = declaresNone && t("form.inPlugin");
  if (configurationOwner) where = t("form.owner", { owner: configurationOwner });
  if (configurationUrl) where = link(configurationUrl, t("form.configuration"));
  return (where || credentialHint) && notice("info", where && h("p", {}, where), credentialHint);
}

function setStep(row, step) {
  update(() => store.tests.set(row, { step }));
  document.getElementById(`${row}:${step === "asking" ? "send" : "test"}`).focus();
}

function testButton(provider) {
  const row = rowId(provider);
  const running = store.tests.get(row)?.step === "running";
  const props = {
    id: `${row}:test`,
    "aria-disabled": running,
    onclick: () => running || setStep(row, "asking"),
  };
  return button("button", props, running ? spinner() : icon("play"), t("test"));
}

function testProgress(provider) {
  const row = rowId(provider);
  const test = store.tests.get(row);
  if (test?.step === "asking") return question(provider);
  if (test?.step !== "done") return null;
  if (test.error) return notice("bad", h("strong", {}, t("test.failed")), test.error.message);
  const { sources, statusCode, warnings } = test.result;
  const doubts = [
    ...(sources?.length === 0 ? [t("trial.nothing")] : []),
    ...(statusCode >= 400 ? [t("trial.status", { code: statusCode })] : []),
    ...warnings,
  ];
  return notice(
    doubts.length ? "warn" : "good",
    h("strong", {}, t("test.passed", { time: duration(test.seconds) })),
    doubts.map((doubt) => h("p", {}, doubt)),
  );
}

function question(provider) {
  const row = rowId(provider);
  const unsaved = touchesProvider(store.base, store.draft, provider.id);
  const send = async () => {
    setStep(row, null);
    if (!unsaved || (await save())) await runTest(row, provider);
  };
  return notice(
    "info",
    h("p", {}, t(`test.${provider.kind}`, { name: provider.metadata.label })),
    unsaved && h("p", {}, t("test.unsaved")),
    h(
      "div.actions",
      {},
      button(
        "button.primary",
        { id: `${row}:send`, onclick: send },
        t(unsaved ? "test.saveAndSend" : "test.send"),
      ),
      button("button", { onclick: () => setStep(row, null) }, t("action.cancel")),
    ),
  );
}
