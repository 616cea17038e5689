import { h } from "../dom.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const PATHS = {
  alert: `${CIRCLE}M12 8v5M12 16.3v.1`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  chevron: "M7 10l5 5 5-5",
  external: "M8 16l8-8M9.5 8H16v6.5",
  fetch: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5M9 13h6M9 17h4",
  grip: "M9 6v.1M15 6v.1M9 12v.1M15 12v.1M9 18v.1M15 18v.1",
  info: `${CIRCLE}M12 11v5M12 7.7v.1`,
  limits:
    "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0zM7 17a2 2 0 1 0 4 0 2 2 0 0 0-4 0z",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  play: "M8 5.5v13l10.5-6.5z",
  providers: "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
  refresh: "M19.5 9A8 8 0 1 0 20 13M20 4v5h-5",
  remove: "M7 7l10 10M17 7L7 17",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  top: "M6 4h12M12 20V9M7 14l5-5 5 5",
  usage: "M6 20v-7M12 20V5M18 20v-10",
};

export function icon(name) {
  const props = { viewBox: "0 0 24 24", "aria-hidden": true };
  return h(`svg.icon.icon-${name}`, props, h("path", { d: PATHS[name] }));
}
