// The input for a table of numbers: rows of a name and a number, and a blank one to add to it.

import { h } from "../dom.js";
import { t } from "../language.js";
import { fromRows, rowsOf } from "../values.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

export function numberRows({ id, ...props }, text, set) {
  const rows = [...rowsOf(text), ["", ""]];
  const row = (cells, index) => {
    const input = (column, label) =>
      h("input.input", {
        ...props,
        id: index + column === 0 ? id : `${id}:${index}:${column}`,
        "aria-invalid": props["aria-invalid"] && cells.some(Boolean),
        "aria-label": t(`rows.${label}.of`, { place: index + 1 }),
        placeholder: t(`rows.${label}`),
        inputmode: label === "number" ? "decimal" : null,
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
        value: cells[column],
        oninput: ({ target }) => set(fromRows(rows.with(index, cells.with(column, target.value)))),
      });
    const remove = {
      "aria-label": t("rows.remove", { place: index + 1 }),
      onclick: () => set(fromRows(rows.toSpliced(index, 1))),
    };
    return h(
      "div.number-row",
      {},
      input(0, "name"),
      input(1, "number"),
      index < rows.length - 1 && button("quiet.square", remove, icon("remove")),
    );
  };
  return h("div.number-rows", { role: "group", "aria-labelledby": `${id}:label` }, rows.map(row));
}
