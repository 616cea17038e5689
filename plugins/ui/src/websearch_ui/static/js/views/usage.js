// Quotas as bars, and counts without a limit as figures.

import { loadUsage } from "../calls.js";
import { h } from "../dom.js";
import { date, hasMessage, number, t } from "../language.js";
import { store } from "../store.js";
import { button, cardHeader, notice, spinner } from "./controls.js";
import { icon } from "./icons.js";
import { labelOf } from "./status.js";

const isQuota = ({ used, limit }) => used !== null && limit !== null;
const left = ({ used, limit }) => Math.max(limit - used, 0);
const percentLeft = (meter) =>
  meter.limit > 0 ? Math.round((left(meter) / meter.limit) * 1e8) / 1e6 : 0;

export function usageCard() {
  const { meters, error, loading, at } = store.usage;
  const groups = [...Map.groupBy(meters ?? [], (meter) => meter.provider)];
  const props = { id: "usage:refresh", "aria-disabled": loading, onclick: loadUsage };
  return h(
    "section.card",
    { id: "usage", "aria-labelledby": "usage:title" },
    cardHeader({
      id: "usage:title",
      symbol: "usage",
      title: t("usage.title"),
      subtitle: at
        ? t("usage.at", { time: date(at, { timeStyle: "short" }) })
        : loading && t("loading"),
      control: button("button", props, loading ? spinner() : icon("refresh"), t("usage.refresh")),
    }),
    error && h("div.inset", {}, notice("bad", error.message)),
    meters?.length === 0 && h("p.empty", {}, t("usage.empty")),
    groups.map(([id, group]) =>
      h("div.meters", { key: id }, h("h3", {}, labelOf(id)), group.map(meterView)),
    ),
  );
}

function meterView(meter) {
  const resets =
    meter.resetsAt && t("usage.resets", { date: date(meter.resetsAt, { dateStyle: "medium" }) });
  const notes = [meter.note, resets].filter(Boolean).join(" · ");
  return h(
    "div.meter",
    {},
    h("div.meter-title", {}, h("span", {}, meter.label), h("span.figure", {}, figure(meter))),
    isQuota(meter) && bar(meter),
    notes && h("p.hint", {}, notes),
  );
}

function figure(meter) {
  const { used, limit } = meter;
  const unit = hasMessage(`unit.${meter.unit}`) ? t(`unit.${meter.unit}`) : meter.unit;
  if (isQuota(meter))
    return t("usage.left", { left: number(left(meter)), limit: number(limit), unit });
  return (used ?? limit) !== null && `${number(used ?? limit)} ${unit}`;
}

function bar(meter) {
  const percent = percentLeft(meter);
  return h(`span.bar.${percent <= 10 ? "bad" : percent <= 20 ? "warn" : "good"}`, {
    role: "meter",
    "aria-label": meter.label,
    "aria-valuenow": Math.min(percent, 100),
    "aria-valuetext": figure(meter),
    "--left": `${Math.min(percent, 100)}%`,
  });
}

/** For a provider's row: the quota that is nearest to running out. */
export function tightestQuota(id) {
  const [meter] = (store.usage.meters ?? [])
    .filter((each) => each.provider === id && isQuota(each))
    .sort((first, second) => percentLeft(first) - percentLeft(second));
  return meter && h("p.quota", { title: meter.label }, bar(meter), figure(meter));
}
