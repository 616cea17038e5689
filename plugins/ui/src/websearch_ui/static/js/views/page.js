// The frame: header, tabs, and what replaces the tabs when there is nothing to show.

import { h } from "../dom.js";
import { isDirty } from "../draft.js";
import { otherLanguage, switchLanguage, t } from "../language.js";
import { said } from "../phrases.js";
import { save } from "../saving.js";
import { store, update } from "../store.js";
import { currentTab, showTab, TABS } from "../tabs.js";
import { isDark, switchTheme } from "../theme.js";
import { button, notice, spinner } from "./controls.js";
import { errorTitle, explanation, failure, warnings } from "./failure.js";
import { icon } from "./icons.js";
import { limitsTab } from "./limits.js";
import { providersTab } from "./providers.js";
import { saveBar } from "./save-bar.js";
import { trialTab } from "./trial.js";

const VIEWS = {
  providers: { symbol: "providers", view: providersTab },
  limits: { symbol: "limits", view: limitsTab },
  trial: { symbol: "play", view: trialTab },
};

export function page() {
  const ready = Boolean(store.live) && !store.problem && store.trouble !== "locked";
  return [
    header(ready),
    h("main", {}, ready ? panel() : obstacle(), ready && saveBar()),
    h("div.unseen", { "aria-live": "polite" }, store.announcement),
  ];
}

function header(ready) {
  const themeLabel = t(isDark() ? "theme.light" : "theme.dark");
  return h(
    "header.top",
    {},
    h("h1", {}, h("img", { src: "logo.svg", alt: "" }), "websearch", h("span", {}, t("settings"))),
    ready && h("div.tabs", { role: "tablist", onkeydown: stepTab }, TABS.map(tab)),
    h(
      "div.preferences",
      {},
      button(
        "quiet",
        { lang: otherLanguage(), onclick: () => update(switchLanguage) },
        t("language.other"),
      ),
      button(
        "quiet.square",
        { "aria-label": themeLabel, title: themeLabel, onclick: () => update(switchTheme) },
        icon(isDark() ? "sun" : "moon"),
      ),
    ),
  );
}

function tab(name) {
  const selected = currentTab() === name;
  const props = {
    id: `tab-${name}`,
    role: "tab",
    "aria-selected": selected,
    tabindex: selected ? 0 : -1,
  };
  return button(
    "tab",
    { ...props, onclick: () => show(name) },
    icon(VIEWS[name].symbol),
    t(`tab.${name}`),
  );
}

function show(name) {
  showTab(name);
  document.getElementById(`tab-${name}`).focus();
}

function stepTab(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) show(TABS.at((TABS.indexOf(currentTab()) + step) % TABS.length));
}

function panel() {
  const { trouble, live } = store;
  const name = currentTab();
  const retry = button("button", { disabled: store.saving, onclick: save }, t("paused.retry"));
  return h(
    "div.panel",
    { key: name, role: "tabpanel", "aria-labelledby": `tab-${name}` },
    h(
      "div.banners",
      { role: "alert" },
      trouble && failure({ code: trouble }),
      live.paused && notice("warn", h("strong", {}, t("paused.title")), t("paused.text"), retry),
      warnings(live.warnings),
    ),
    h(
      "fieldset",
      { disabled: store.saving, role: "none", onkeydown: name !== "trial" && saveOnEnter },
      VIEWS[name].view(),
    ),
    live.config.path && h("p.location", {}, t("location"), " ", h("code", {}, live.config.path)),
  );
}

function saveOnEnter({ key, isComposing, target }) {
  const entered =
    key === "Enter" && !isComposing && target.matches("input.input:not([type=search])");
  if (entered && isDirty(store.base, store.draft)) save();
}

function obstacle() {
  const code = store.trouble ?? (store.problem && "damaged");
  if (!code) return h("p.obstacle", { role: "status" }, spinner(), t("loading"));
  return h(
    "div.obstacle.card",
    { role: "alert" },
    icon("alert"),
    h("h2", {}, errorTitle({ code })),
    code === "damaged" && h("pre", {}, said(store.problem.message)),
    h("p", {}, explanation({ code })),
  );
}
