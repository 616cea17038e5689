// The input for one setting, chosen by its type.

import { h } from "../dom.js";
import { BUDGETS, setText, textOf } from "../draft.js";
import { exactly, hasMessage, sentences, t } from "../language.js";
import { declaredText, said } from "../phrases.js";
import { refusalOf } from "../saving.js";
import { edit, store } from "../store.js";
import { asText, isBadNumber, isNumeric, rowMistake } from "../values.js";
import { button, toggle } from "./controls.js";
import { numberRows } from "./number-rows.js";

/** The page has words of its own for the core's settings, and for those that providers share. */
function messageKey(table, { name }) {
  if (BUDGETS.includes(table)) return `setting.${table}`;
  return hasMessage(`setting.${table}.${name}`) ? `setting.${table}.${name}` : `setting.${name}`;
}

export function fieldLabel(setting, table) {
  const { name } = setting;
  if (hasMessage(messageKey(table, setting))) return t(messageKey(table, setting));
  if (declaredText(name) !== name) return declaredText(name);
  const words = name
    .replaceAll("_", " ")
    .replace(/\b(api|id|url|pdf|html|ttl|mb|ocr)\b/g, (each) => each.toUpperCase());
  return words[0].toUpperCase() + words.slice(1);
}

/** The pieces of a field, for a layout to arrange. `scope` keeps the ids of two forms apart. */
export function fieldParts(scope, table, setting, name = `${table}.${setting.name}`) {
  const id = `${scope}:${name}`;
  const text = textOf(store.base, store.draft, name);
  const set = (value) => edit((draft) => setText(store.base, draft, name, value));
  const title = fieldLabel(setting, table);
  const refusal = refusalOf(name) && `${title} ${said(refusalOf(name))}`;
  // A row that is half filled in is no mistake until it is saved.
  const isTold = refusal || !setting.valueType;
  const problem = (isTold && mistakeIn(setting, text)) || refusal;
  const drafted = store.draft.values.get(name);
  const restorable = drafted === undefined ? setting.source === "config" : drafted !== null;
  const restore = () => {
    set(null);
    document.getElementById(id).focus();
  };
  const props = {
    id,
    "aria-describedby": `${id}:help ${id}:problem`,
    "aria-invalid": Boolean(problem),
  };
  return {
    text,
    props,
    set,
    label: h(
      "label",
      { id: `${id}:label`, for: id },
      title,
      setting.required && h("span.required", {}, t("field.required")),
    ),
    restore:
      restorable &&
      button(
        "text-button",
        { "aria-describedby": `${id}:label`, onclick: restore },
        t(setting.default === null ? "field.clear" : "field.restore"),
      ),
    control: control(setting, props, text, set),
    help: h("p.hint", { id: `${id}:help` }, sentences(help(table, setting, drafted))),
    problem: problem && h("p.problem", { id: `${id}:problem` }, problem),
  };
}

export function field(scope, table, setting, name) {
  const parts = fieldParts(scope, table, setting, name);
  const wide = ["list", "table"].includes(setting.type) || /url$/.test(setting.name);
  return h(
    `div.field${wide ? ".wide" : ""}`,
    { key: setting.name },
    h("div.field-title", {}, parts.label, parts.restore),
    parts.control,
    parts.problem,
    parts.help,
  );
}

export function fields(scope, table, settings) {
  const inputs = settings.map((each) => field(scope, table, each));
  return inputs.length > 0 && h("div.fields", {}, inputs);
}

/** `options` are [value, label] pairs. */
export function menu(props, options, value, set) {
  const option = ([each, label]) => h("option", { value: each }, label);
  const oninput = (event) => set(event.target.value);
  return h("select.input", { ...props, value, oninput }, options.map(option));
}

function control(setting, props, text, set) {
  if (setting.valueType) return numberRows(props, text, set);
  if (setting.type === "boolean" && setting.default !== null) {
    return toggle({ ...props, checked: text === "true" }, (on) => set(String(on)));
  }
  const typed = { ...props, value: text, oninput: (event) => set(event.target.value) };
  if (["boolean", "choice"].includes(setting.type) && !setting.secret) {
    const offered = setting.type === "boolean" ? ["true", "false"] : setting.choices.map(String);
    // A value that is no longer on offer is listed too, so that it can be seen and mended.
    const values = new Set([...(setting.default === null ? [""] : []), ...offered, text]);
    const options = [...values].map((value) => [value, value || t("field.unset")]);
    return menu(props, options, text, set);
  }
  if (["list", "table"].includes(setting.type)) {
    return h("textarea.input", {
      ...typed,
      rows: Math.min(Math.max(text.split("\n").length, 2), 8),
      spellcheck: "false",
    });
  }
  return h("input.input", {
    type: setting.secret ? "password" : "text",
    inputmode: isNumeric(setting) && setting.minimum >= 0 ? "decimal" : null,
    autocomplete: setting.secret ? "new-password" : "off",
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: asText(setting.default) || null,
    ...typed,
  });
}

function help(table, setting, drafted) {
  const translated = `${messageKey(table, setting)}.help`;
  return [
    hasMessage(translated) ? t(translated) : declaredText(setting.description),
    range(setting),
    ["list", "table"].includes(setting.type) && !setting.valueType && t(`field.${setting.type}`),
    setting.source === "environment" && t("field.environment", { variable: setting.env }),
    setting.secret &&
      setting.source === "config" &&
      t(drafted === null ? "field.clearing" : "field.secret"),
  ];
}

function range({ minimum, maximum }) {
  if (minimum === null) return maximum !== null && t("range.most", { maximum: exactly(maximum) });
  if (maximum === null) return t("range.least", { minimum: exactly(minimum) });
  return t("range.both", { minimum: exactly(minimum), maximum: exactly(maximum) });
}

/** What the page itself can tell to be wrong with an input's text. */
export function mistakeIn(setting, text) {
  const mistake = setting.valueType ? rowMistake(setting, text) : isBadNumber(setting, text);
  if (["unnamed", "repeated"].includes(mistake)) return t(`rows.${mistake}`);
  return mistake && sentences([t(`field.${setting.valueType ?? setting.type}`), range(setting)]);
}
