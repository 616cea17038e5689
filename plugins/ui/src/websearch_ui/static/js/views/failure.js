// An error. Its code gives only the title: what happened and what to do are in its message.

import { h } from "../dom.js";
import { hasMessage, t } from "../language.js";
import { said } from "../phrases.js";
import { notice } from "./controls.js";

export const errorTitle = ({ code }) =>
  t(`error.${hasMessage(`error.${code}.title`) ? code : "unknown"}.title`);

/** The page's own troubles, such as "offline", have no message. */
export const explanation = ({ code, message }) =>
  message ? said(message) : t(`error.${code}.remedy`);

export const failure = (error) =>
  notice(
    "bad",
    h("strong", {}, errorTitle(error)),
    h("p", {}, explanation(error)),
    error.message && h("code.error-code", {}, error.code),
  );

export const warnings = (texts) => texts.map((text) => notice("warn", said(text)));
