// The Try it tab: one call of each kind, made as an agent would make it.

import { runTrial } from "../calls.js";
import { h } from "../dom.js";
import { isDirty } from "../draft.js";
import { sentences, t } from "../language.js";
import { same } from "../order.js";
import { cancel, isCurrent, reading } from "../readings.js";
import { store, update } from "../store.js";
import { button, cardHeader, notice, segmented, spinner, toggle } from "./controls.js";
import { menu } from "./field.js";
import { icon } from "./icons.js";
import { agentText, readable, summary } from "./result.js";
import { whoServes } from "./status.js";

const PAGES_TO_READ = 3;
const PARTS = ["focus", "find", "outline"];

const set = (name, value) => update(() => (store.trial[name] = value));

export function trialTab() {
  const { kind } = store.trial;
  const trial = reading(kind);
  const reply = trial?.reply;
  return h(
    "div.stack",
    {},
    form(kind),
    h("div.unseen", { role: "status" }, reply && summary(reply)),
    reply && !isCurrent(trial) && notice("warn", t("trial.outdated")),
    reply
      ? h("div.columns", {}, readable(trial), reply.text != null && agentText(reply.text))
      : h("p.empty.roomy", {}, placeholder(kind, trial)),
  );
}

function placeholder(kind, trial) {
  if (!trial?.running) return t(trial?.cancelled ? "call.cancelled" : "trial.empty");
  const props = { id: "trial:cancel", onclick: () => cancel(kind) };
  return [spinner(), t("trial.running"), button("button", props, t("action.cancel"))];
}

function run(event) {
  event.preventDefault();
  const { kind, query, read, url, part } = store.trial;
  const given =
    kind === "search"
      ? { queries: [query], read: read ? PAGES_TO_READ : null }
      : { url, [part]: part === "outline" || store.trial[part].trim() || null };
  // A second click must not be billed twice.
  const last = reading(kind);
  if (!last?.running || !same(last.body.arguments, given)) runTrial(kind, given);
}

function form(kind) {
  const { part } = store.trial;
  const unsaved = isDirty(store.base, store.draft) && t("trial.unsaved");
  return h(
    "form.card",
    { onsubmit: run, "aria-labelledby": "trial:title" },
    cardHeader({
      id: "trial:title",
      symbol: kind,
      title: t("tab.trial"),
      subtitle: whoServes(kind),
      control: segmented({
        name: "trial:kind",
        label: t("trial.kind"),
        options: ["search", "fetch"].map((each) => [each, t(`trial.${each}`)]),
        value: kind,
        change: (each) => set("kind", each),
      }),
    }),
    h(
      "div.trial-inputs",
      {},
      kind === "search" ? input("query", true) : input("url", true),
      kind === "fetch" && partMenu(),
      kind === "fetch" && part !== "outline" && input(part, false),
      h("button.button.primary", { id: "trial:run" }, icon("play"), t("trial.run")),
      h(
        "div.trial-footer",
        {},
        h("p.hint", {}, sentences([t("trial.billed"), unsaved])),
        kind === "search" &&
          h(
            "label",
            {},
            toggle({ id: "trial:read", checked: store.trial.read }, (on) => set("read", on)),
            t("trial.read", { count: PAGES_TO_READ }),
          ),
      ),
    ),
  );
}

function partMenu() {
  const props = { id: "trial:part", "aria-label": t("trial.what") };
  const options = PARTS.map((each) => [each, t(`trial.${each}`)]);
  return menu(props, options, store.trial.part, (each) => set("part", each));
}

function input(name, required) {
  return h(`input.input.${name}`, {
    id: `trial:${name}`,
    required,
    autocomplete: "off",
    inputmode: name === "url" ? "url" : null,
    "aria-label": t(`trial.${name}`),
    placeholder: t(`trial.${name}.example`),
    value: store.trial[name],
    oninput: (event) => set(name, event.target.value),
  });
}
