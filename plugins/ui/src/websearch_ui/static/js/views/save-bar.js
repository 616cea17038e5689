// The bar that appears with the first edit, and says how a save ended.

import { h } from "../dom.js";
import { countEdits, findSetting, isDirty, providerOf, strandedOwners } from "../draft.js";
import { counted, listed, t } from "../language.js";
import { said } from "../phrases.js";
import {
  discard,
  dismiss,
  loadLatest,
  refusalOf,
  refusedKey,
  refusedName,
  save,
} from "../saving.js";
import { isStale, store } from "../store.js";
import { button, spinner } from "./controls.js";
import { explanation } from "./failure.js";
import { fieldLabel, mistakeIn } from "./field.js";
import { icon } from "./icons.js";
import { labelOf } from "./status.js";

export function saveBar() {
  const count = countEdits(store.base, store.draft);
  const shown = message(count);
  return h(
    "div.save-dock",
    { role: "status" },
    shown &&
      h(
        `div.save-bar.${shown.tone}`,
        {},
        store.saving ? spinner() : icon({ good: "check", plain: "info" }[shown.tone] ?? "alert"),
        h(
          "div.save-text",
          {},
          h("strong", {}, shown.title),
          shown.lines?.map((line) => line && h("p", {}, line)),
        ),
        h("div.actions", {}, actions(count, shown)),
      ),
  );
}

function message(count) {
  const { outcome } = store;
  const pending = count > 0 && counted("save.pending", count);
  const owners = strandedOwners(store.base, store.draft);
  const waiting = owners.length > 0 && t("save.stranded", { names: listed(owners) });
  if (store.saving) return { tone: "plain", title: t("save.saving") };
  // A save that got no answer may itself be what changed the files.
  const explained =
    isStale() && (outcome?.trouble || outcome?.error?.code === "WEB_CONFIG_CONFLICT");
  if (outcome?.error && !explained) {
    const lines = [...causeOf(outcome), pending && t("save.kept")];
    return { tone: "bad", title: ending(outcome), lines };
  }
  if (isStale()) {
    const lines = [outcome?.error && ending(outcome), t("conflict.text")];
    return { tone: "warn", title: t("conflict.title"), lines };
  }
  if (outcome?.clashes) {
    const names = listed(outcome.clashes.map(editName));
    return { tone: "warn", title: t("conflict.dropped", { names }), lines: [pending, waiting] };
  }
  if (waiting) return { tone: "warn", title: pending || t("save.waiting"), lines: [waiting] };
  if (pending) return { tone: "plain", title: pending, lines: [t("save.shortcut")] };
  return outcome && { tone: "good", title: t("save.done"), lines: [t("save.applies")] };
}

function causeOf({ error, trouble }) {
  if (trouble === "offline" && !store.trouble) return [];
  if (error.code !== "WEB_INVALID_CONFIG") return [explanation(error)];
  const key = refusedKey();
  if (key) return [t("save.refusedKey", { name: labelOf(key.id), problem: said(key.problem) })];
  const name = refusedName();
  if (!name) return [said(error.message), t("save.refused")];
  const mistake = mistakeIn(findSetting(store.base, name), store.draft.values.get(name) ?? "");
  const isCoreClearer = refusalOf(name) && !(mistake && findSetting(store.base, name).valueType);
  const why = isCoreClearer ? ` ${said(refusalOf(name))}` : t("status.reason", { why: mistake });
  return [settingName(name) + why, t("save.refused")];
}

const ending = (outcome) =>
  outcome.trouble ? t("save.unknown") : (partlySaved(outcome) ?? t("save.failed"));

function editName([part, name]) {
  if (part === "keys") return t("save.key", { name: labelOf(name) });
  return part === "members" ? t(`save.order.${name}`) : settingName(name);
}

function settingName(name) {
  const found = findSetting(store.base, name);
  if (!found) return name; // its plugin has gone since
  const setting = fieldLabel(found, name.slice(0, name.lastIndexOf(".")));
  const id = providerOf(name);
  return id ? t("save.of", { setting, name: labelOf(id) }) : t("save.setting", { setting });
}

function partlySaved({ settingsSaved, keysSaved = [] }) {
  const saved = keysSaved.map((id) => t("save.key", { name: labelOf(id) }));
  if (settingsSaved) saved.unshift(t("save.settings"));
  return saved.length ? t("save.partly", { saved: listed(saved) }) : null;
}

function actions(count, { tone }) {
  const action = (classes, name, onclick) =>
    button(classes, { id: name, disabled: store.saving, onclick }, t(`action.${name}`));
  if (!isDirty(store.base, store.draft))
    return tone !== "good" && action("button", "close", dismiss);
  return [
    action("button", "discard", discard),
    isStale() && action("button.primary", "load", loadLatest),
    count > 0 && action(isStale() ? "button" : "button.primary", "save", save),
  ];
}
