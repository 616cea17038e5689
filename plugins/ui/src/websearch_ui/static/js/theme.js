// Light or dark: the system's choice, until the user makes one.

const system = matchMedia("(prefers-color-scheme: dark)");

export const isDark = () =>
  (localStorage.getItem("theme") ?? (system.matches && "dark")) === "dark";

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

export function switchTheme() {
  localStorage.setItem("theme", isDark() ? "light" : "dark");
  applyTheme();
}
