// The page's words and numbers, in English or Simplified Chinese.

const load = async (tag) => [tag, await (await fetch(`locales/${tag}.json`)).json()];
const messages = Object.fromEntries(await Promise.all(["en", "zh-CN"].map(load)));

export let language =
  localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en");
if (!(language in messages)) language = "en";

export const otherLanguage = () => (language === "en" ? "zh-CN" : "en");

export function switchLanguage() {
  language = otherLanguage();
  localStorage.setItem("language", language);
}

export const hasMessage = (key) => key in messages[language];

/** The message as a list of parts, so that a {placeholder} may be filled with an element. */
export function parts(key, values = {}) {
  return messages[language][key]
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 ? values[part] : part));
}

export const t = (key, values) => parts(key, values).join("");
export const number = (value) => value.toLocaleString(language, { maximumFractionDigits: 2 });
export const listed = (items) => new Intl.ListFormat(language).format(items);
/** A Chinese full stop brings its own space. */
export const sentences = (items) => items.filter(Boolean).join(" ").replaceAll("。 ", "。");
export const date = (value, options) => new Date(value).toLocaleString(language, options);

export function duration(seconds) {
  return seconds < 1
    ? t("time.ms", { count: Math.max(1, Math.round(seconds * 1000)) })
    : t("time.s", { count: seconds.toFixed(1) });
}
