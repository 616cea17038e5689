// Quotas as bars, and counts without a limit as figures.

import { h } from "../dom.js";
import { date, hasMessage, number, t } from "../language.js";
import { isHeld } from "../order.js";
import { said } from "../phrases.js";
import { loadUsage, usage } from "../usage.js";
import { button, cardHeader, spinner } from "./controls.js";
import { failure } from "./failure.js";
import { icon } from "./icons.js";
import { labelOf } from "./status.js";

const isQuota = ({ used, limit }) => used !== null && limit !== null;
const percentUsed = ({ used, limit }) =>
  limit > 0 ? Math.min(Math.round((used / limit) * 1e8) / 1e6, 100) : 100;
/** A meter that failed has a figure only if it can say when that was true. */
const hasFigure = ({ used, limit, error, asOf }) => (used ?? limit) !== null && (!error || asOf);

function age(moment) {
  const today = new Date(moment).toDateString() === new Date().toDateString();
  const time = date(moment, { timeStyle: "short", dateStyle: today ? undefined : "medium" });
  return t("usage.at", { time });
}

export function usageCard() {
  const { meters, error, loading, at } = usage();
  const groups = [...Map.groupBy(meters ?? [], (meter) => meter.provider)];
  const onclick = () => loading || loadUsage();
  const props = { id: "usage:refresh", "aria-disabled": loading, onclick };
  return h(
    "section.card",
    { id: "usage", "aria-labelledby": "usage:title" },
    cardHeader({
      id: "usage:title",
      symbol: "usage",
      title: t("usage.title"),
      subtitle: loading
        ? t("loading")
        : meters && t("usage.read", { time: date(at, { timeStyle: "short" }) }),
      control: button("button", props, loading ? spinner() : icon("refresh"), t("usage.refresh")),
    }),
    error && h("div.inset", {}, failure(error)),
    meters?.length === 0 && !loading && h("p.empty", {}, t("usage.empty")),
    groups.map(([id, group]) =>
      h("div.meters", { key: id }, h("h3", {}, labelOf(id)), group.map(meterView)),
    ),
  );
}

function meterView(meter) {
  const { label, note, error, resetsAt } = meter;
  const notes = [
    meter.asOf && age(meter.asOf),
    note && said(note),
    resetsAt && t("usage.resets", { date: date(resetsAt, { dateStyle: "medium" }) }),
  ].filter(Boolean);
  return h(
    "div.meter",
    {},
    h("div.meter-title", {}, h("span", {}, said(label)), h("span.figure", {}, figure(meter))),
    bar(meter),
    problem(error),
    notes.length > 0 && h("p.hint", {}, notes.join(" · ")),
  );
}

const problem = (error) => error && h("p.remark.warn", {}, t("usage.failed", { why: said(error) }));

function figure(meter) {
  const { used, limit } = meter;
  if (!hasFigure(meter)) return null;
  const key = `unit.${meter.unit}${(limit ?? used) === 1 ? ".one" : ""}`;
  const unit = hasMessage(key) ? t(key) : meter.unit;
  if (!isQuota(meter)) return `${number(used ?? limit)} ${unit}`;
  const left = Math.max(limit - used, 0);
  return t("usage.used", { used: number(used), limit: number(limit), left: number(left), unit });
}

/** Grey unless the figure is known to hold now. */
function bar(meter) {
  if (!isQuota(meter) || !hasFigure(meter)) return null;
  const percent = percentUsed(meter);
  const tone = percent >= 90 ? "bad" : percent >= 80 ? "warn" : "good";
  return h(`span.bar.${meter.error || usage().loading ? "idle" : tone}`, {
    role: "meter",
    "aria-label": said(meter.label),
    "aria-valuenow": percent,
    "aria-valuetext": figure(meter),
    "--used": `${percent}%`,
  });
}

const metersOf = ({ id }) => (usage().meters ?? []).filter((each) => each.provider === id);

/** For the row of a provider: what it holds, which is each count with no limit and no period. */
export function holdings(provider) {
  const line = (meter) => {
    const facts = [figure(meter), meter.note && said(meter.note), meter.asOf && age(meter.asOf)];
    return h("li", {}, h("strong", {}, said(meter.label)), " ", facts.filter(Boolean).join(" · "));
  };
  const held = metersOf(provider).filter(
    (each) => hasFigure(each) && each.limit === null && each.resetsAt === null,
  );
  return held.length > 0 && h("ul.holdings", {}, held.map(line));
}

/** For a provider's row. One that is spent says little without the others, such as extra credit. */
export function quotas(provider) {
  const held = isHeld(provider); // the row then says why already
  const meters = metersOf(provider);
  const line = (meter) => {
    const facts = [said(meter.label), figure(meter), meter.asOf && age(meter.asOf)];
    const spent = !held && percentUsed(meter) === 100 && meter.note && said(meter.note);
    const text = facts.filter(Boolean).join(" · ");
    return [h("p.quota", {}, bar(meter), text), spent && h("p.hint", {}, spent)];
  };
  return [
    meters.filter((each) => isQuota(each) && hasFigure(each)).map(line),
    problem(meters.find((each) => each.error)?.error),
  ];
}
