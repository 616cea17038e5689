// What makes the server ask a provider, or lets it ask again. None of it is ever done by polling.

import { rowId } from "./order.js";
import { poll } from "./polling.js";
import { take } from "./readings.js";

// The state is read again before a reply is shown, as it may have changed during the call.
const call = (name, path, body) => take(name, path, body, poll);

export const runTest = (provider) =>
  call(rowId(provider), "test", { provider: provider.id, kind: provider.kind });

export const endCooldown = (provider) =>
  call(`${rowId(provider)}:resume`, "resume", { provider: provider.id });

/** `given` are the tool's arguments, as an agent would send them. */
export const runTrial = (kind, given) =>
  call(kind, "try", { tool: `web_${kind}`, arguments: given });
