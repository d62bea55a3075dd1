// What the workspace does in either host: it follows links and submits forms without leaving the document, and takes in
// a newer page without disturbing what the human is doing.

/**
 * @typedef {object} Host
 * @property {(path: string, form?: string) => Promise<string>} load returns a page's HTML
 * @property {() => boolean} [mayLeave] is asked before a link or a search leads elsewhere
 * @property {(path: string, byHuman: boolean) => void} moved is told of each change of address
 */

/** @param {Host} host */
function startView(host) {
  const view = () => /** @type {HTMLElement} */ (document.getElementById("view"));
  const here = () => view().dataset.path ?? "/";

  // One load at a time, so that an older page never replaces a newer one.
  let last = Promise.resolve(true);
  /** @param {() => Promise<void>} work @returns {Promise<boolean>} whether it succeeded */
  const inTurn = (work) => (last = last.then(work).then(() => connected(true), () => connected(false)));

  /** @param {boolean} is */
  function connected(is) {
    const explained = document.querySelector("#ended:not([hidden])") !== null;
    document.getElementById("offline")?.toggleAttribute("hidden", is || explained);
    view().removeAttribute("aria-busy");
    return is;
  }

  /** @param {string} path @param {string} [form] */
  async function load(path, form) {
    const next = new DOMParser().parseFromString(await host.load(path, form), "text/html").getElementById("view");
    if (!next) throw new Error("not a page of the workspace");
    document.title = `${next.dataset.title} · Facteur`;
    return next;
  }

  /** @param {HTMLElement} next @param {boolean} byHuman */
  function replace(next, byHuman) {
    view().replaceWith(next);
    host.moved(here(), byHuman);
    scrollTo(0, 0);
    if (byHuman) document.getElementById("main")?.focus({ preventScroll: true });
  }

  /** @param {Node} node */
  const kind = (node) => (node instanceof Element ? `${node.nodeName}#${node.id}.${node.classList[0]}` : node.nodeName);

  /**
   * Makes old like next by the smallest changes. A field that stays keeps its focus and what was typed in it.
   * @param {ChildNode} old @param {ChildNode} next @param {boolean} live
   */
  function morph(old, next, live) {
    if (!(old instanceof Element && next instanceof Element)) {
      if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
      return;
    }
    if (old.hasAttribute("data-keep")) {
      if (!live) old.replaceChildren(...next.childNodes);
      return;
    }
    for (const { name } of [...old.attributes]) if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    const left = [...old.childNodes];
    for (const child of [...next.childNodes]) {
      const at = left.findIndex((node, i) => kind(node) === kind(child) && (i === 0 || child instanceof Element));
      if (at < 0) {
        old.insertBefore(child, left[0] ?? null);
        continue;
      }
      for (const gone of left.splice(0, at)) gone.remove();
      morph(/** @type {ChildNode} */ (left.shift()), child, live);
    }
    for (const gone of left) gone.remove();
  }

  /** @param {string} path */
  const show = (path, byHuman = false) => inTurn(async () => replace(await load(path), byHuman));

  /** @param {string} path */
  const follow = (path) => (host.mayLeave?.() ?? true) && show(path, true);

  // The second tap of a double one would land on whatever has taken the button's place, such as the next draft's.
  const doubleTap = { milliseconds: 700, pixels: 40 };
  const sent = { x: NaN, y: NaN, answeredAt: 0 };
  /** @param {MouseEvent} click whose detail is 0 from a keyboard, and need not count the taps of a finger */
  const isEcho = ({ detail, x, y }) =>
    detail > 1 ||
    (detail === 1 && performance.now() - sent.answeredAt < doubleTap.milliseconds && Math.hypot(x - sent.x, y - sent.y) < doubleTap.pixels);

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLButtonElement} button whose own value goes with the fields
   */
  function submit(form, button) {
    const target = form.getAttribute("action") ?? here();
    const fields = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)])).toString();
    if (form.getAttribute("method") !== "post") return follow(`${target}?${fields}`);
    view().setAttribute("aria-busy", "true");
    return inTurn(async () => {
      const next = await load(target, fields);
      sent.answeredAt = performance.now();
      if (next.dataset.path !== here() && !next.hasAttribute("data-refused")) return replace(next, true);
      /** @type {HTMLElement | null} */ (form.closest(":popover-open"))?.hidePopover();
      if (!next.hasAttribute("data-refused")) {
        form.reset();
        form.closest("details")?.removeAttribute("open");
      }
      morph(view(), next, false);
      document.querySelector(".once:not(:empty)")?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {HTMLElement} button */
  async function copy(button) {
    const code = /** @type {HTMLElement} */ (button.previousElementSibling);
    getSelection()?.selectAllChildren(code); // for a host that refuses the clipboard
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = button.dataset.copy ?? "";
  }

  // A sandbox may forbid forms, and then fires no submit event. Enter in a field also clicks its form's button.
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest("a[href^='/']:not([target]), button");
    if (target instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      follow(target.getAttribute("href") ?? "/");
    } else if (target instanceof HTMLButtonElement && target.dataset.copy) {
      copy(target).catch(() => {});
    } else if (target instanceof HTMLButtonElement && target.type === "submit" && target.form && !target.form.hasAttribute("data-leaves")) {
      event.preventDefault();
      if (isEcho(event) || view().hasAttribute("aria-busy") || !target.form.reportValidity()) return;
      [sent.x, sent.y] = [event.x, event.y];
      submit(target.form, target);
    }
  });

  /** @param {string} fields a selector */
  const typedIn = (fields) =>
    [...document.querySelectorAll(`form[method=post] :is(${fields})`)].some(
      (field) => (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value !== field.defaultValue,
    );

  return {
    here,
    typedIn,
    show,
    connected,
    /** @param {number} seconds */
    pause: (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000)),
    refresh: () => inTurn(async () => morph(view(), await load(here()), true)),
    /** Whether leaving the page would lose something: typed text, an open question or a secret. */
    occupied: () => document.querySelector(":popover-open, .once .copyable") !== null || typedIn("input, textarea"),
  };
}
