// The Try it tab: one call, as a person reads it and as an agent gets it.

import { runTrial } from "../calls.js";
import { h } from "../dom.js";
import { isDirty } from "../draft.js";
import { duration, listed, number, parts, sentences, t } from "../language.js";
import { store, update } from "../store.js";
import { cardHeader, link, notice, segmented, spinner } from "./controls.js";
import { icon } from "./icons.js";
import { whoServes } from "./providers.js";
import { labelOf } from "./status.js";

export function trialTab() {
  const { kind, running, reply } = store.trial;
  const onsubmit = (event) => {
    event.preventDefault();
    runTrial();
  };
  return h(
    "div.stack",
    {},
    h(
      "form.card",
      { onsubmit, "aria-labelledby": "trial:title" },
      cardHeader({
        id: "trial:title",
        symbol: kind,
        title: t("tab.trial"),
        subtitle: whoServes(kind),
        control: segmented({
          name: "trial:kind",
          label: t("trial.kind"),
          options: ["search", "fetch"].map((each) => [each, t(`trial.${each}`)]),
          value: kind,
          change: (each) => update(() => (store.trial.kind = each)),
        }),
      }),
      h(
        "div.trial-inputs",
        {},
        kind === "search" ? input("query", true) : input("url", true),
        kind === "fetch" && input("focus", false),
        h(
          "button.button.primary",
          { id: "trial:run", "aria-disabled": running },
          running ? spinner() : icon("play"),
          t("trial.run"),
        ),
        h(
          "p.hint",
          {},
          sentences([t("trial.billed"), isDirty(store.base, store.draft) && t("trial.unsaved")]),
        ),
      ),
    ),
    h("div.unseen", { role: "status" }, reply && (reply.error?.message ?? served(reply))),
    reply
      ? h("div.columns", {}, readable(reply), reply.text != null && agentText(reply.text))
      : h("p.empty.roomy", {}, t(running ? "trial.running" : "trial.empty")),
  );
}

function input(name, required) {
  return h(`input.input.${name}`, {
    id: `trial:${name}`,
    required,
    autocomplete: "off",
    inputmode: name === "url" ? "url" : null,
    "aria-label": t(`trial.${name}`),
    placeholder: t(`trial.${name}.example`),
    value: store.trial[name],
    oninput: (event) => update(() => (store.trial[name] = event.target.value)),
  });
}

function served({ result, seconds }) {
  const name = h("strong", {}, listed(result.provider.split(",").map(labelOf)));
  return parts(result.cached ? "trial.cached" : "trial.served", { name, time: duration(seconds) });
}

function readable(reply) {
  const { result, error, seconds } = reply;
  const subtitle = error
    ? seconds && t("trial.failedAfter", { time: duration(seconds) })
    : served(reply);
  return h(
    "section.card",
    { id: "result", "aria-labelledby": "result:title" },
    h(
      "header.result-header",
      {},
      h("h2", { id: "result:title" }, t("trial.result")),
      h("p", {}, subtitle),
    ),
    h(
      "div.result",
      {},
      error
        ? notice("bad", h("strong", {}, error.code), error.message)
        : [
            h(
              "div.banners",
              {},
              result.warnings.map((warning) => notice("warn", warning)),
            ),
            result.sources ? hits(result) : fetched(result),
          ],
    ),
  );
}

function hits({ sources, content }) {
  const hit = ({ url, title, snippet, publishedAt }) =>
    h(
      "li",
      {},
      h("p.address", {}, [url, publishedAt?.slice(0, 10)].filter(Boolean).join(" · ")),
      h("h3", {}, link(url, title || url)),
      snippet && h("p", {}, snippet),
    );
  return [
    content && h("p.answer", {}, content),
    sources.length ? h("ol.hits", {}, sources.map(hit)) : h("p.hint", {}, t("trial.nothing")),
  ];
}

function fetched({ url, title, content, statusCode, totalChars }) {
  const facts = [statusCode && t("trial.status", { code: statusCode }), characters(totalChars)];
  return h(
    "div.hits",
    {},
    h(
      "div",
      {},
      h("p.address", {}, url),
      h("h3", {}, link(url, title || url)),
      h("p.hint", {}, facts.filter(Boolean).join(" · ")),
    ),
    h("div.page-text", { tabindex: 0, role: "group", "aria-label": t("trial.page") }, content),
  );
}

const characters = (count) => t("trial.characters", { count: number(count) });

function agentText(text) {
  return h(
    "section.card",
    { id: "agent", "aria-labelledby": "agent:title" },
    h(
      "header.result-header",
      {},
      h("h2", { id: "agent:title" }, t("trial.agent")),
      h("p", {}, characters([...text].length)),
    ),
    h("pre.agent-text", { tabindex: 0 }, text),
  );
}
