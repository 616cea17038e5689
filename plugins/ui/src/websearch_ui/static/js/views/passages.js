// The places in a page that a trial points to: its passages, how well they match, its outline.

import { runTrial } from "../calls.js";
import { h } from "../dom.js";
import { counted, listed, t } from "../language.js";
import { store } from "../store.js";
import { button, link } from "./controls.js";
import { formatted } from "./markdown.js";

const MATCH_TONES = { strong: "good", weak: "warn", none: "bad" };

/** `given` are the arguments of the fetch. The form is made to show them. */
export async function readOn(given) {
  const { url, find = "", outline } = given;
  const part = outline ? "outline" : find ? "find" : "focus";
  Object.assign(store.trial, { kind: "fetch", url, part, focus: "", find });
  await runTrial("fetch", given);
  document.getElementById("trial.next")?.focus();
}

/** `page` is a fetched page, or a hit that was read. */
export const matchLine = ({ match, missingWords }) =>
  match &&
  h(
    "p.match",
    {},
    h(`span.badge.${MATCH_TONES[match]}`, {}, t(`match.${match}`)),
    missingWords.length > 0 && t("match.missing", { words: listed(missingWords) }),
  );

function pageNumber(url) {
  const [, page] = url.match(/#page=(\d+)/) ?? [];
  return page && t("trial.pageNumber", { page });
}

/** The best comes first, and the others in the order of the page. `url` is the page's. */
export function passages(reply, page, url) {
  const better = (best, each) => (each.score > best.score ? each : best);
  const best = ["strong", "weak"].includes(page.match) && page.passages.reduce(better);
  const item = (passage) => {
    const place = [pageNumber(passage.url), passage.headings.join(" › ")].filter(Boolean);
    const onclick = () => readOn({ url, offset: passage.start });
    return h(
      passage === best ? "li.best" : "li",
      {},
      h(
        "div.field-title",
        {},
        h(
          "span",
          {},
          passage === best && h("span.badge.accent", {}, t(`match.${page.match}.best`)),
          link(passage.url, place.join(" · ") || passage.url),
        ),
        button("text-button", { onclick }, t("trial.readOn")),
      ),
      formatted(reply, passage.text),
    );
  };
  const ordered = page.passages.toSorted((first, second) => (second === best) - (first === best));
  return h("ol.passages", { "aria-label": t("trial.passages") }, ordered.map(item));
}

export function outline(entries, url) {
  const top = Math.min(...entries.map(({ level }) => level));
  const item = ({ text, level, url: anchored, start, end }) => {
    const isRead = start !== null;
    const facts = [pageNumber(anchored), isRead && counted("trial.characters", end - start)];
    const onclick = () => readOn(isRead ? { url, offset: start } : { url: anchored });
    return h(
      "li.field-title",
      { "--depth": level - top },
      h(
        "span",
        {},
        link(anchored, text),
        " ",
        h("span.hint", {}, facts.filter(Boolean).join(" · ")),
      ),
      button("text-button", { onclick }, t("trial.readEntry")),
    );
  };
  return h("ol.outline", { "aria-label": t("trial.outline") }, entries.map(item));
}
