// A provider's Test button: the question before it, and the verdict after.

import { runTest } from "../calls.js";
import { h } from "../dom.js";
import { membersOf, touchesProvider } from "../draft.js";
import { duration, t } from "../language.js";
import { rowId, savedMembers } from "../order.js";
import { said } from "../phrases.js";
import { cancel, isCurrent, reading } from "../readings.js";
import { save } from "../saving.js";
import { store, update } from "../store.js";
import { button, notice, spinner } from "./controls.js";
import { failure } from "./failure.js";
import { icon } from "./icons.js";
import { nameOf } from "./status.js";

const questionId = (provider) => `${rowId(provider)}:question`;

function setAsking(provider, asking) {
  update(() => store.open[asking ? "add" : "delete"](questionId(provider)));
  document.getElementById(`${rowId(provider)}:${asking ? "send" : "test"}`).focus();
}

/** Whether the draft has something that bears on a test, its switches included. */
function hasUnsaved({ id, kind }) {
  const { base, draft } = store;
  const switched =
    membersOf(base, draft, kind).includes(id) !== savedMembers(base, kind).includes(id);
  return switched || draft.values.has(`${kind}.enabled`) || touchesProvider(base, draft, id);
}

export function testButton(provider) {
  const row = rowId(provider);
  const running = reading(row)?.running;
  const onclick = () => (running ? cancel(row) : setAsking(provider, true));
  return button(
    "button",
    { id: `${row}:test`, onclick },
    running ? spinner() : icon("play"),
    t(running ? "action.cancel" : "test"),
  );
}

export function testProgress(provider) {
  if (store.open.has(questionId(provider))) return question(provider);
  const test = reading(rowId(provider));
  if (test?.cancelled) return notice("info", t("call.cancelled"));
  if (!test?.reply || touchesProvider(store.base, store.draft, provider.id)) return null;
  const overtaken = test.state.stamp !== test.stateAtReply.stamp;
  if (!isCurrent(test)) return overtaken && notice("info", t("test.overtaken"));
  const { error, result, seconds } = test.reply;
  if (error) return failure(error);
  const doubts = [
    ...(result.sources?.length === 0 ? [t("trial.nothing")] : []),
    ...(result.statusCode >= 400 ? [t("trial.status", { code: result.statusCode })] : []),
    ...result.warnings.map(said),
  ];
  return notice(
    doubts.length ? "warn" : "good",
    h("strong", {}, t("test.passed", { time: duration(seconds) })),
    doubts.map((doubt) => h("p", {}, doubt)),
  );
}

function question(provider) {
  const unsaved = hasUnsaved(provider);
  const send = async () => {
    setAsking(provider, false);
    if (!unsaved || (await save())) await runTest(provider);
  };
  return notice(
    "info",
    h("p", {}, t(`test.${provider.kind}`, { name: nameOf(provider) })),
    unsaved && h("p", {}, t("test.unsaved")),
    h(
      "div.actions",
      {},
      button(
        "button.primary",
        { id: `${rowId(provider)}:send`, onclick: send },
        t(unsaved ? "test.saveAndSend" : "test.send"),
      ),
      button("button", { onclick: () => setAsking(provider, false) }, t("action.cancel")),
    ),
  );
}
