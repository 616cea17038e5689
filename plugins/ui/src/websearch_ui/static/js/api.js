// Requests to the page's own server.

import { t } from "./language.js";

/** Move the token from the address, where it could be copied along, to this tab's storage. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}

/** Never throws: a request that got no answer gives an `error`, and `trouble` says why. */
export async function ask(path, body) {
  try {
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        Authorization: `Bearer ${encodeURIComponent(sessionStorage.getItem("token"))}`,
        "Content-Type": "application/json",
      },
      body: body && JSON.stringify(body),
    });
    if (response.status === 401) return unanswered("locked");
    return response.status >= 500 ? unanswered("crashed") : await response.json();
  } catch {
    return unanswered("offline");
  }
}

function unanswered(trouble) {
  return { trouble, error: { message: t(`${trouble}.text`) } };
}
