// The workspace in a browser: pages come by fetch, and /live says when the space has changed.
(async () => {
  let cursor = document.currentScript?.dataset.cursor ?? "";

  /** @param {string} path @param {RequestInit} [request] */
  async function ask(path, request) {
    const answer = await fetch(path, request);
    if (answer.redirected) sessionEnded();
    return answer;
  }

  // Signing in comes back to this address, but not to what was typed: for that, the page must stay.
  function sessionEnded() {
    if (!view.typedIn("input, textarea")) return location.reload();
    document.getElementById("ended")?.removeAttribute("hidden");
    cursor = ""; // so that the forms get the next session's token
  }

  const writing = () => view.typedIn("textarea");
  const mayLeave = () => !writing() || confirm(document.getElementById("view")?.dataset.unsaved);

  const view = startView({
    load: async (path, form) => (await ask(path, form === undefined ? {} : { method: "POST", body: new URLSearchParams(form) })).text(),
    mayLeave,
    moved: (path, byHuman) => history[byHuman ? "pushState" : "replaceState"](null, "", path),
  });
  addEventListener("beforeunload", (event) => writing() && event.preventDefault());
  addEventListener("popstate", () => {
    if (location.hash) return;
    if (mayLeave()) view.show(location.pathname + location.search);
    else history.pushState(null, "", view.here());
  });

  for (;;) {
    // A browser opens only six connections to a host, so a hidden tab holds none.
    while (document.hidden) await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    const answer = await ask(`/live?cursor=${cursor}`).catch(() => null);
    const latest = answer?.ok && !answer.redirected ? await answer.text().catch(() => null) : null;
    const current = latest !== null && (latest === cursor || (await view.refresh()));
    if (current) cursor = latest;
    await view.pause(view.connected(current) ? 1 : 5);
  }
})();
