// Runs LibreChat's search tool as its model would, and prints what the model is given.
import { createSearchTool } from "./package/dist/esm/tools/search/tool.mjs";

const [settings, call] = process.argv.slice(2).map((text) => JSON.parse(text));
const silent = () => {};
const logger = { debug: silent, info: silent, warn: silent, error: silent };
console.log(await createSearchTool({ ...settings, logger }).invoke(call));
