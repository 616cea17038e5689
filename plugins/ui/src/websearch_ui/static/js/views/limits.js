// The Limits tab.

import { h } from "../dom.js";
import { t } from "../language.js";
import { store } from "../store.js";
import { cardHeader } from "./controls.js";
import { fieldLabel, fieldParts } from "./field.js";

export function limitsTab() {
  return h(
    "section.card.narrow",
    { "aria-labelledby": "limits:title" },
    cardHeader({
      id: "limits:title",
      symbol: "limits",
      title: t("tab.limits"),
      subtitle: t("limits.text"),
    }),
    store.base.settings.limits.map(limit),
  );
}

function limit(setting) {
  const { text, set, label, restore, control, help, problem } = fieldParts(
    "limits",
    "limits",
    setting,
  );
  const { minimum, maximum } = setting;
  const value = text || String(setting.default);
  const slider = h("input.slider", {
    type: "range",
    min: minimum,
    max: maximum,
    step: minimum,
    value,
    "--filled": `${(100 * (Number(value) - minimum)) / (maximum - minimum) || 0}%`,
    "aria-label": fieldLabel(setting, "limits"),
    oninput: (event) => set(event.target.value),
  });
  return h(
    "div.limit",
    {},
    h("div.field", {}, h("div.field-title", {}, label, restore), help, problem),
    slider,
    control,
  );
}
