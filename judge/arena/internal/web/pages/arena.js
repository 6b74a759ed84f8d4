// Keeps a page of the arena up to date. Go writes each page whole; this changes
// only what differs, so the focus, the scroll and whatever has been typed or chosen stay.

"use strict";

/**
 * Nodes with the same key in two versions of a page are taken for the same node.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return [node.nodeName, ...["id", "data-key", "action", "name"].map((name) => node.getAttribute(name))].join(" ");
}

/**
 * @param {Node} shown
 * @param {Node} fresh
 */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of [...shown.childNodes].reverse()) {
    const alike = spare.get(keyOf(child)) ?? [];
    spare.set(keyOf(child), alike);
    alike.push(child);
  }
  const children = [...fresh.childNodes].map((wanted) => {
    const child = spare.get(keyOf(wanted))?.pop();
    if (child) update(child, wanted);
    return child ?? wanted;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = shown.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else shown.insertBefore(child, next);
  }
}

async function keepFresh() {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const [lost, ended] = document.querySelectorAll("#news > p");
  while (main.dataset.refresh) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * Number(main.dataset.refresh)));
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    const response = await fetch(location.href).catch(() => null);
    // The table that was asked for is gone: its section has been reopened.
    if (response?.status === 404) return location.reload();
    const html = response?.ok ? await response.text().catch(() => "") : "";
    const page = new DOMParser().parseFromString(html, "text/html");
    const fresh = page.querySelector("main");
    const signedOut = response?.status === 401 || Boolean(fresh && document.getElementById("who") && !page.getElementById("who"));
    ended.toggleAttribute("hidden", !signedOut);
    lost.toggleAttribute("hidden", signedOut || fresh !== null);
    if (!fresh) continue;
    const focused = document.activeElement;
    update(main, fresh);
    // A row that has changed its rank was moved, which takes the focus away.
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  }
}

keepFresh();
