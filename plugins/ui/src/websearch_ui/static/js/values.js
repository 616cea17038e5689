// Between a setting's value and what its input holds. The core checks and converts what is sent.

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  return isTable(value) ? `{ ${pairs(value).join(", ")} }` : JSON.stringify(value);
}

function pairs(table) {
  return Object.entries(table)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${/^[\w-]+$/.test(name) ? name : toml(name)} = ${toml(value)}`);
}

/** What the input of a setting holds for a value. For a table of numbers, that is rows in JSON. */
export function inputText(setting, value = setting?.value) {
  if (!setting?.valueType) return asText(value);
  const entries = Object.entries(isTable(value) ? value : { "": value ?? "" });
  return fromRows(entries.map(([name, each]) => [name, asText(each)]));
}

/** Each row is [name, number], as typed. */
export const rowsOf = (text) => JSON.parse(text || "[]");

export function fromRows(rows) {
  const filled = rows.slice(0, rows.findLastIndex((row) => row.some(Boolean)) + 1);
  return filled.length ? JSON.stringify(filled) : "";
}

const usedRows = (text) =>
  rowsOf(text)
    .map(([name, value]) => [name.trim(), plainNumber(value)])
    .filter((row) => row.some(Boolean));

/** What is wrong with the first wrong row: "unnamed", "repeated" or "number". */
export function rowMistake(setting, text) {
  const rows = usedRows(text);
  const entry = { ...setting, type: setting.valueType };
  const mistake = ([name, value], index) =>
    (!name && "unnamed") ||
    (rows.findIndex(([other]) => other === name) < index && "repeated") ||
    ((!value || isBadNumber(entry, value)) && "number");
  return rows.map(mistake).find(Boolean);
}

/** Lists and other tables take one line for each entry. */
export function asText(value) {
  if (Array.isArray(value)) {
    return value.map((item) => (typeof item === "object" ? toml(item) : item)).join("\n");
  }
  return isTable(value) ? pairs(value).join("\n") : String(value ?? "");
}

/** TOML wants quotes around a name such as *, which nobody would guess. */
const withQuotedName = (line) =>
  line.replace(/^[^\s"'=]+(?=\s*=)/, (name) => (/^[\w.-]+$/.test(name) ? name : toml(name)));

/** Null, like a blank input, restores the default. */
export function fromText(setting, text) {
  if (text === null) return null;
  if (setting.valueType) {
    // As TOML, so that the core refuses a row without a name, or a name that is there twice.
    const entries = usedRows(text).map(([name, value]) => `${name && toml(name)} = ${toml(value)}`);
    return `{ ${entries.join(", ")} }`;
  }
  const lines = text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  if (setting.type === "table")
    return lines[0]?.startsWith("{") ? text.trim() : `{ ${lines.map(withQuotedName).join(", ")} }`;
  if (isNumeric(setting)) return plainNumber(text) || null;
  if (setting.type !== "list") return text.trim() || null;
  const nested = lines.length > 0 && lines.every((line) => /^(\{.*\}|\[.*\])$/.test(line));
  return nested ? `[${lines.join(", ")}]` : lines;
}

export const isNumeric = (setting) => ["integer", "number"].includes(setting.type);

/** A number as a Chinese keyboard types it, or with the commas that this page shows. */
export function plainNumber(text) {
  const plain = text.normalize("NFKC").trim().replaceAll("。", ".");
  return /^\d{1,3}([,_]\d{3})+$/.test(plain) ? plain.replace(/[,_]/g, "") : plain;
}

/** Only what the core is sure to refuse: it also reads the digits of other scripts. */
export function isBadNumber(setting, text) {
  const plain = plainNumber(text);
  if (!isNumeric(setting) || !plain || /(?![0-9])\p{Nd}|\d_\d/u.test(plain)) return false;
  const value = Number(plain);
  const wellFormed = setting.type === "integer" ? Number.isInteger(value) : Number.isFinite(value);
  return !wellFormed || value < (setting.minimum ?? value) || value > (setting.maximum ?? value);
}
