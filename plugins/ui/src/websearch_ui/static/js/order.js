// How the rows' switches and places map to the core's `order` and `disabled`.

export const rowId = ({ kind, id }) => `${kind ?? "ranker"}-${id}`;

export const findProvider = (state, kind, id) =>
  state.providers.find((each) => each.kind === kind && each.id === id);

export const selected = (state, kind) =>
  state.providers.filter((each) => each.kind === kind && each.inUse);

/** A middleware refuses its calls for now. A store that may forget a budget refuses nothing. */
export const isHeld = ({ status, reason }) =>
  status === "available" && Boolean(reason) && reason.id !== "state.volatile";

/** Those of the selected that the next call can reach. */
export const serving = (state, kind) =>
  state.obstacles[kind] ? [] : selected(state, kind).filter((each) => !isHeld(each));

/** The ids that are switched on, in order. With no saved order, that is whoever serves. */
export function savedMembers(state, kind) {
  const { order } = state.config[kind];
  if (order === null) return selected(state, kind).map((each) => each.id);
  return order.filter((id) => findProvider(state, kind, id)?.status !== "disabled");
}

/** A provider that has a place in `saved` regains it. Any other goes last. */
export function withMember(members, id, saved) {
  if (!saved.includes(id)) return [...members, id];
  const previous = saved.slice(0, saved.indexOf(id)).findLast((each) => members.includes(each));
  return members.toSpliced(members.indexOf(previous) + 1, 0, id);
}

export const moved = (members, id, place) =>
  members.filter((each) => each !== id).toSpliced(place, 0, id);

export const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** An order of which nothing is loaded has no say in who serves. */
export function isOrderAbsent(state, kind) {
  const { order } = state.config[kind];
  const isAbsent = (id) => findProvider(state, kind, id)?.status === "not-loaded";
  return order?.length > 0 && order.every(isAbsent);
}

/** The settings to save so that exactly `members` take part. None if they already do. */
export function orderChanges(state, kind, members) {
  const before = savedMembers(state, kind);
  if (same(members, before)) return {};
  const saved = state.config[kind];
  // A disabled id shows as off, but keeps its place until it is switched on.
  const order = (saved.order ?? [])
    .filter((id) => !before.includes(id) && !members.includes(id))
    .reduce((ids, id) => withMember(ids, id, saved.order), members);
  const disabled = saved.disabled.filter((id) => before.includes(id) || !members.includes(id));
  const changes = {};
  if (!same(order, saved.order)) changes[`${kind}.order`] = order;
  // An empty order would switch off whoever has been serving in place of the absent ones.
  if (order.length === 0 && isOrderAbsent(state, kind)) changes[`${kind}.order`] = null;
  if (!same(disabled, saved.disabled))
    changes[`${kind}.disabled`] = disabled.length ? disabled : null;
  return changes;
}
