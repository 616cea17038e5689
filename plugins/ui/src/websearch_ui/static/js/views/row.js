// One provider in a list: who it is, how it stands, its switch and its place.

import { endCooldown } from "../calls.js";
import { h } from "../dom.js";
import { isDirty, touchesProvider } from "../draft.js";
import { startDrag } from "../dragging.js";
import { listed, t } from "../language.js";
import { moved, rowId, same, savedMembers, serving, withMember } from "../order.js";
import { declaredText } from "../phrases.js";
import { reading } from "../readings.js";
import { save } from "../saving.js";
import { edit, store, toggleOpen } from "../store.js";
import { button, link, toggle } from "./controls.js";
import { failure } from "./failure.js";
import { icon } from "./icons.js";
import { providerForm } from "./provider-form.js";
import { isLoaded, nameOf, remarks, statusLine } from "./status.js";
import { holdings, quotas } from "./usage.js";

export function providerRow(provider, members) {
  const { id, metadata } = provider;
  const row = rowId(provider);
  const on = members.includes(id);
  const loaded = isLoaded(provider);
  const open = loaded && store.open.has(row);
  const name = { name: nameOf(provider) };
  const isPlain = (event) => !event.target.closest("a, button, input");
  const onclick = (event) => loaded && isPlain(event) && toggleOpen(row);
  // A finger on the row scrolls the page, so it drags only by the handle.
  const onpointerdown = (event) => {
    const grips =
      event.target.closest(".handle") || (event.pointerType === "mouse" && isPlain(event));
    if (on && members.length > 1 && grips)
      startDrag(event, (target) => place(provider, members, target));
  };
  return h(
    `li.row${open ? ".open" : ""}`,
    { id: row },
    h(
      `div.row-summary${loaded ? ".openable" : ""}`,
      { onclick, onpointerdown },
      on ? handle(provider, members) : monogram(provider),
      h(
        "div.row-title",
        {},
        h("h4", {}, nameOf(provider)),
        useBadge(provider),
        touchesProvider(store.base, store.draft, id) && h("span.badge.accent", {}, t("row.edited")),
        statusLine(provider, on),
      ),
      (loaded || provider.warnings.length > 0) &&
        h(
          "div.row-text",
          {},
          metadata.description && h("p", {}, declaredText(metadata.description)),
          loaded && cost(provider),
          claims(provider),
          remarks(provider),
          cooldown(provider),
          holdings(provider),
          on && quotas(provider),
        ),
      h(
        "div.row-controls",
        {},
        loaded &&
          button(
            "quiet.square.disclosure",
            {
              id: `${row}:open`,
              "aria-label": t("row.configure", name),
              title: t("row.configure", name),
              "aria-expanded": open,
              onclick: () => toggleOpen(row),
            },
            icon("chevron"),
          ),
        toggle({ id: `${row}:switch`, checked: on, "aria-label": t("row.use", name) }, (wanted) =>
          switchTo(provider, members, wanted),
        ),
      ),
    ),
    open && providerForm(provider, members, () => place(provider, members, 0)),
    // The save bar comes after every row, which is a long way by the Tab key.
    isDirty(store.base, store.draft) &&
      button("button.primary.row-save", { id: `${row}:save`, onclick: save }, t("row.save")),
  );
}

/** Under failover, only the first is sure to be asked. */
function useBadge(provider) {
  const { id, kind } = provider;
  const { strategy, renderer } = store.live.config[kind];
  const index = serving(store.live, kind).indexOf(provider);
  if (index < 0) return renderer === id && h("span.badge.idle", {}, t("row.renderer"));
  return strategy === "failover" && index > 0
    ? h("span.badge.idle", {}, t("row.backup"))
    : h("span.badge.good", {}, t("row.inUse"));
}

function monogram({ id, metadata }) {
  const hue = [...id].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  const [initial] = metadata.label.match(/[\p{L}\p{N}]/u) ?? id;
  return h("span.monogram", { "--hue": hue, "aria-hidden": true }, initial.toUpperCase());
}

/** The prices of one that is free without a key are in its form, beside the key. */
function cost({ freeWithoutKey, metadata: { billing, pricing, pricingUrl } }) {
  const unpriced = pricingUrl ? t("price.see") : billing !== "free" && t("price.none");
  const price = freeWithoutKey ? t("price.keyless") : (declaredText(pricing) ?? unpriced);
  return h(
    "p.cost",
    {},
    h("span.billing", {}, t(`billing.${freeWithoutKey ? "keyless" : billing}`)),
    h("span", {}, link(pricingUrl, price)),
  );
}

const claims = ({ kind, claims: sites }) =>
  sites?.length > 0 && h("p.claims", {}, t(`row.claims.${kind}`, { sites: listed(sites) }));

function cooldown(provider) {
  if (!["pace.cooldown", "pace.own-cooldown"].includes(provider.reason?.id)) return null;
  const id = `${rowId(provider)}:resume`;
  const error = reading(id)?.reply?.error;
  return [
    button("text-button", { id, onclick: () => endCooldown(provider) }, t("row.resume")),
    error && failure(error),
  ];
}

function handle(provider, members) {
  const index = members.indexOf(provider.id);
  const last = members.length - 1;
  if (last === 0) return h("span.handle", { "aria-hidden": true }, h("span.rank", {}, 1));
  const onkeydown = (event) => {
    const target = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: last }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    if (target >= 0 && target <= last) place(provider, members, target);
  };
  const props = {
    id: `${rowId(provider)}:move`,
    "aria-label": t("row.move", { name: nameOf(provider), place: index + 1 }),
    onkeydown,
  };
  return button("handle", props, icon("grip"), h("span.rank", {}, index + 1));
}

function setMembers(draft, kind, members) {
  if (same(members, savedMembers(store.base, kind))) draft.members.delete(kind);
  else draft.members.set(kind, members);
}

function place(provider, members, target) {
  const { id, kind } = provider;
  edit((draft) => {
    const order = moved(members, id, target);
    setMembers(draft, kind, order);
    store.announcement = t("row.moved", {
      name: nameOf(provider),
      place: target + 1,
      count: order.length,
    });
  });
  document.getElementById(`${rowId(provider)}:move`)?.focus();
}

function switchTo(provider, members, on) {
  const { id, kind } = provider;
  const saved = store.base.config[kind].order ?? savedMembers(store.base, kind);
  const row = rowId(provider);
  const needsSetUp = on && provider.status === "unavailable";
  edit((draft) => {
    setMembers(
      draft,
      kind,
      on ? withMember(members, id, saved) : members.filter((each) => each !== id),
    );
    if (needsSetUp) store.open.add(row);
  });
  if (needsSetUp) document.getElementById(row).querySelector(".input")?.focus();
}
