import { takeToken } from "./api.js";
import { ignoreSecondClick } from "./clicks.js";
import { draw } from "./dom.js";
import { isDirty } from "./draft.js";
import { keepingFocus } from "./focus.js";
import { language, t } from "./language.js";
import { poll, stopPolling } from "./polling.js";
import { save } from "./saving.js";
import { onUpdate, store, update } from "./store.js";
import { applyTheme } from "./theme.js";
import { page } from "./views/page.js";

function redraw() {
  document.documentElement.lang = language;
  document.title = t("title");
  keepingFocus(() => draw(document.getElementById("app"), page()), {
    isLocked: store.saving,
    mayScroll: store.outcome === null,
  });
  // The page keeps that much room, so that the bar covers no control.
  const barHeight = document.querySelector(".save-bar")?.offsetHeight ?? 0;
  document.documentElement.style.setProperty("--bar-height", `${barHeight}px`);
}

function saveOnShortcut(event) {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (isDirty(store.base, store.draft)) save();
}

addEventListener("keydown", saveOnShortcut);
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", () => (takeToken() ? poll() : update()));
addEventListener("beforeunload", (event) => {
  if (isDirty(store.base, store.draft)) event.preventDefault();
});
document.addEventListener("visibilitychange", () => (document.hidden ? stopPolling() : poll()));
applyTheme();
onUpdate(redraw);
takeToken();
redraw();
poll();
