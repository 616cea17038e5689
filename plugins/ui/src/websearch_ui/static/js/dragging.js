// Dragging a row along its list with a mouse, a pen or a finger.

const CLICK_SLACK_PX = 4;

/** Calls `drop` with the row's new place. Escape puts it back. */
export function startDrag(start, drop) {
  if (start.button !== 0) return;
  const row = start.currentTarget.closest("li");
  const rows = [...row.parentElement.children];
  const boxes = rows.map((each) => each.getBoundingClientRect());
  const from = rows.indexOf(row);
  const box = boxes[from];
  const listening = new AbortController();
  let place = from;

  function follow(event) {
    if (Math.abs(event.pageY - start.pageY) > CLICK_SLACK_PX) row.dataset.dragged = "";
    if (!("dragged" in row.dataset)) return;
    const [least, most] = [boxes[0].top - box.top, boxes.at(-1).bottom - box.bottom];
    const shift = Math.min(Math.max(event.pageY - start.pageY, least), most);
    place = from;
    rows.forEach((each, index) => {
      const middle = boxes[index].top + boxes[index].height / 2;
      const rises = index > from && box.bottom + shift > middle;
      const sinks = index < from && box.top + shift < middle;
      place += rises - sinks;
      each.style.translate = `0 ${each === row ? shift : (sinks - rises) * box.height}px`;
    });
  }

  function finish(dropped) {
    listening.abort();
    delete row.dataset.dragged;
    if (dropped && place !== from) drop(place);
    for (const each of rows) each.style.translate = "";
  }

  const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
  listen("pointermove", follow);
  listen("pointerup", () => finish(true));
  listen("pointercancel", () => finish(false));
  listen("keydown", (event) => event.key === "Escape" && finish(false));
}
