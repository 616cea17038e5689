// How pages are read once they are fetched: who renders JavaScript, and what ranks passages.

import { h } from "../dom.js";
import { textOf } from "../draft.js";
import { t } from "../language.js";
import { findProvider } from "../order.js";
import { declaredText } from "../phrases.js";
import { store } from "../store.js";
import { listTitle } from "./controls.js";
import { fieldParts, menu } from "./field.js";
import { settingsForm } from "./provider-form.js";
import { isLoaded, labelOf, nameOf, remarks, statusLine } from "./status.js";

export function readingSettings() {
  const { providers, rankers } = store.live;
  const renderers = providers.filter((each) => each.renders);
  const ranker = rankers.find(({ id }) => id === textOf(store.base, store.draft, "focus.ranker"));
  return h(
    "div",
    { id: "reading" },
    listTitle(t("reading.title"), t("reading.text")),
    h(
      "div.fields.inset",
      {},
      choice("fetch", "renderer", ["", t("renderer.none")], renderers),
      choice("focus", "ranker", ["lexical", t("ranker.lexical")], rankers),
    ),
    ranker &&
      h(
        "div.provider-form",
        { key: ranker.id },
        h("p.hint", {}, declaredText(ranker.metadata.description)),
        settingsForm(ranker),
      ),
  );
}

function choice(table, name, builtIn, offered) {
  const setting = store.base.settings[table].find((each) => each.name === name);
  const { text, props, set, label, help, problem } = fieldParts("reading", table, setting);
  const chosen = offered.find(({ id }) => id === text);
  const absent = !chosen && text !== builtIn[0];
  const reader = table === "fetch" && findProvider(store.live, table, text);
  const isUnfit = reader && isLoaded(reader);
  const options = [builtIn, ...offered.map((each) => [each.id, nameOf(each)])];
  return h(
    "div.field",
    {},
    h("div.field-title", {}, label),
    menu(props, absent ? [...options, [text, labelOf(text)]] : options, text, set),
    problem,
    chosen && [statusLine(chosen, true), remarks(chosen)],
    absent && h("span.status.warn", {}, t(isUnfit ? "renderer.unfit" : "status.not-loaded")),
    help,
  );
}
