// The page's words and numbers, in English or Simplified Chinese.

import { preference, setPreference } from "./preferences.js";

export const load = async (name) => (await fetch(`locales/${name}.json`)).json();

const [en, zh] = await Promise.all(["en", "zh-CN"].map(load));
const messages = { en, "zh-CN": zh };

export let language =
  preference("language") ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en");
if (!Object.hasOwn(messages, language)) language = "en";

export const otherLanguage = () => (language === "en" ? "zh-CN" : "en");

export function switchLanguage() {
  language = otherLanguage();
  setPreference("language", language);
}

export const hasMessage = (key) => key in messages[language];

/** The message as a list of parts, so that a {placeholder} may be filled with an element. */
export function parts(key, values = {}) {
  return messages[language][key]
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 ? values[part] : part));
}

export const t = (key, values) => parts(key, values).join("");
/** A message that has a `.one` form takes it for a count of 1. */
export const counted = (key, count) =>
  t(count === 1 && hasMessage(`${key}.one`) ? `${key}.one` : key, { count: number(count) });
export const number = (value) => value.toLocaleString(language, { maximumFractionDigits: 2 });
/** For a bound, which rounding would turn into another. */
export const exactly = (value) => value.toLocaleString(language, { maximumFractionDigits: 20 });
export const listed = (items) => new Intl.ListFormat(language).format(items);
/** A Chinese full stop brings its own space. */
export const sentences = (items) =>
  items
    .filter(Boolean)
    .join(" ")
    .replace(/([。？]) /g, "$1");
export const date = (value, options) => new Date(value).toLocaleString(language, options);

export function duration(seconds) {
  return seconds < 1
    ? t("time.ms", { count: Math.max(1, Math.round(seconds * 1000)) })
    : t("time.s", { count: seconds.toFixed(1) });
}
