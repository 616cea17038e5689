// A trial's reply, as a person reads it and as an agent gets it.

import { h } from "../dom.js";
import { counted, duration, listed, number, parts, t } from "../language.js";
import { button, link, notice } from "./controls.js";
import { errorTitle, failure, warnings } from "./failure.js";
import { formatted } from "./markdown.js";
import { matchLine, outline, passages, readOn } from "./passages.js";
import { labelOf } from "./status.js";

// As the core counts them, which is not by UTF-16 units.
const length = (text) => [...text].length;

export function summary({ result, error, seconds }) {
  if (error) return errorTitle(error);
  const name = h("strong", {}, listed(result.provider.split(",").map(labelOf)));
  const key = result.statusCode >= 400 ? "refused" : result.cached ? "cached" : "served";
  return parts(`trial.${key}`, { name, time: duration(seconds), code: result.statusCode });
}

function card(id, subtitle, content) {
  const title = `${id}:title`;
  return h(
    "section.card",
    { id, "aria-labelledby": title },
    h("header.result-header", {}, h("h2", { id: title }, t(`trial.${id}`)), h("p", {}, subtitle)),
    content,
  );
}

export const agentText = (text) =>
  card(
    "agent",
    counted("trial.characters", length(text)),
    h("pre.agent-text", { tabindex: 0 }, text),
  );

export function readable({ reply, body }) {
  const { result, error, seconds } = reply;
  if (error) {
    const after = seconds && t("trial.failedAfter", { time: duration(seconds) });
    return card("result", after, h("div.result", {}, failure(error)));
  }
  const content = result.sources ? hits(reply) : fetched(reply, body.arguments);
  const banners = h("div.banners", {}, errorPage(result), warnings(result.warnings));
  return card("result", summary(reply), h("div.result", {}, banners, content));
}

/** A page's own 404 is a result for the core, as its text may help. */
const errorPage = ({ statusCode: code }) =>
  code >= 400 &&
  notice("bad", h("strong", {}, t("trial.errorPage", { code })), t("trial.errorPage.text"));

function hits(reply) {
  const { sources, content } = reply.result;
  const answer = (text) => text && h("div.answer", {}, formatted(reply, text));
  const hit = (source) => {
    const { url, title, snippet, publishedAt } = source;
    return h(
      "li",
      {},
      h("p.address", {}, [url, publishedAt?.slice(0, 10)].filter(Boolean).join(" · ")),
      h("h3", {}, link(url, title || url)),
      snippet && h("p", {}, snippet),
      matchLine(source),
      source.passages.length > 0 ? passages(reply, source, url) : answer(source.content),
    );
  };
  return [
    answer(content),
    sources.length ? h("ol.hits", {}, sources.map(hit)) : h("p.hint", {}, t("trial.nothing")),
  ];
}

function fetched(reply, given) {
  const page = reply.result;
  const { url, title, statusCode, totalChars } = page;
  const facts = [
    statusCode && t("trial.status", { code: statusCode }),
    counted("trial.characters", totalChars),
  ];
  // After a miss, the outline shows where else to look.
  const hasOutline = given.outline || ["weak", "none"].includes(page.match);
  return h(
    "div.hits",
    {},
    h(
      "div",
      {},
      h("p.address", {}, url),
      h("h3", {}, link(url, title || url)),
      h("p.hint", {}, facts.filter(Boolean).join(" · ")),
      matchLine(page),
    ),
    paging(page, given),
    page.passages.length > 0 ? passages(reply, page, given.url) : !given.outline && text(reply),
    hasOutline && page.outline.length > 0 && outline(page.outline, given.url),
  );
}

function text(reply) {
  const props = { tabindex: 0, role: "group", "aria-label": t("trial.page") };
  const { content } = reply.result;
  return content && h("div.page-text", props, formatted(reply, content));
}

/** The next part keeps `find` or `outline`. With a focus, it would only search the rest. */
function paging(page, { focus, ...given }) {
  const isSelection = page.offset > 0 || page.passages.length > 0 || given.find || given.outline;
  const from = (name, next) => button("button", { id: name, onclick: () => readOn(next) }, t(name));
  return (
    (page.truncated || isSelection) &&
    h(
      "div.actions.paging",
      {},
      h("p", {}, extent(page, given)),
      isSelection && from("trial.start", { url: given.url, offset: 0 }),
      page.nextOffset !== null && from("trial.next", { ...given, offset: page.nextOffset }),
    )
  );
}

function extent(page, given) {
  const { content, offset, nextOffset, totalChars, truncated } = page;
  if (given.outline) return t(page.outline.length ? "trial.headings" : "trial.noHeadings");
  if (given.find)
    return page.matches ? counted("trial.matches", page.matches) : t("trial.notFound");
  const end = nextOffset ?? offset + length(content);
  const values = { start: number(offset), end: number(end), total: number(totalChars) };
  if (nextOffset !== null) return t("trial.part", values);
  if (page.passages.length > 0 || end !== totalChars) return t("trial.focused");
  return t(truncated ? "trial.cut" : "trial.last", values);
}
