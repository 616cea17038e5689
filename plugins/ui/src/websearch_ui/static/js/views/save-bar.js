// The bar that appears with the first edit, and says how a save ended.

import { h } from "../dom.js";
import { countEdits } from "../draft.js";
import { listed, t } from "../language.js";
import { discard, dismiss, loadLatest, save } from "../saving.js";
import { isStale, store } from "../store.js";
import { button, spinner } from "./controls.js";
import { icon } from "./icons.js";
import { labelOf } from "./status.js";

export function saveBar() {
  const count = countEdits(store.base, store.draft);
  const said = message(count);
  return h(
    "div.save-dock",
    { role: "status" },
    said &&
      h(
        `div.save-bar.${said.tone}`,
        {},
        store.saving ? spinner() : icon({ good: "check", plain: "info" }[said.tone] ?? "alert"),
        h(
          "div.save-text",
          {},
          h("strong", {}, said.title),
          said.lines?.map((line) => line && h("p", {}, line)),
        ),
        h("div.actions", {}, actions(count, said)),
      ),
  );
}

function message(count) {
  const { outcome } = store;
  const pending = count > 0 && t(count === 1 ? "save.one" : "save.many", { count });
  if (store.saving) return { tone: "plain", title: t("save.saving") };
  if (outcome?.error && !(isStale() && outcome.error.code === "WEB_CONFIG_CONFLICT")) {
    const title = outcome.trouble ? t("save.unknown") : (partlySaved(outcome) ?? t("save.failed"));
    // A refused value never reached the file that the message names.
    const cause = outcome.error.message.replace(`${store.live.config.path}: `, "");
    return { tone: "bad", title, lines: [cause, pending && t("save.kept")] };
  }
  if (isStale()) {
    const ending = outcome?.error && (partlySaved(outcome) ?? t("save.failed"));
    return { tone: "warn", title: t("conflict.title"), lines: [ending, t("conflict.text")] };
  }
  if (outcome?.dropped) {
    return {
      tone: "warn",
      title: t("conflict.dropped", { count: outcome.dropped }),
      lines: [pending],
    };
  }
  if (pending) return { tone: "plain", title: pending };
  return outcome && { tone: "good", title: t("save.done"), lines: [t("save.applies")] };
}

function partlySaved({ settingsSaved, keysSaved = [] }) {
  const saved = keysSaved.map((id) => t("save.key", { name: labelOf(id) }));
  if (settingsSaved) saved.unshift(t("save.settings"));
  return saved.length ? t("save.partly", { saved: listed(saved) }) : null;
}

function actions(count, { tone }) {
  const action = (classes, name, onclick) =>
    button(classes, { id: name, disabled: store.saving, onclick }, t(`action.${name}`));
  if (!count) return tone !== "good" && action("button", "close", dismiss);
  return [
    action("button", "discard", discard),
    isStale() && action("button.primary", "load", loadLatest),
    action(isStale() ? "button" : "button.primary", "save", save),
  ];
}
