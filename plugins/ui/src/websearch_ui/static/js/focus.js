// Keeping the keyboard's place when the control that has the focus goes away.

const TRAIL_LENGTH = 20;
/** The controls that had the focus, the latest last. */
let trail = [];
let isLost = false;

addEventListener("focusin", ({ target }) => {
  trail = [...trail.filter((each) => each !== target), target].slice(-TRAIL_LENGTH);
});

/** A row that changes lists is drawn anew, with the same ids. */
const present = (control) => (control.isConnected ? control : document.getElementById(control.id));

/** If `change` takes the focus away, it returns to the latest control that is still there. */
export function keepingFocus(change, { isLocked, mayScroll }) {
  isLost ||= document.activeElement !== document.body;
  change();
  if (isLocked) return;
  if (isLost && document.activeElement === document.body) {
    const latest = trail.at(-1);
    const controls = [document.querySelector(".tab[aria-selected=true]"), ...trail];
    controls.findLast((each) => {
      const control = each && present(each);
      control?.focus({ preventScroll: !mayScroll || each !== latest });
      return control === document.activeElement;
    });
  }
  isLost = false;
}
