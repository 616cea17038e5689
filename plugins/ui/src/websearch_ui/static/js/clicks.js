// The second click of a double-click lands on whatever the first one has put under the pointer.

let first = null;

/** It may only flip again the switch or the panel that the first click flipped. */
export function ignoreSecondClick(event) {
  const control = event.target.closest("button, .switch");
  if (event.detail <= 1) first = control;
  else if (control && !(control === first && control.matches(".switch, .disclosure"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}
