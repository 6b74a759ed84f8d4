// The pages of a contest. Go writes them whole; this keeps a live one fresh.

import { byId, formatNumber, make } from "./dom.js";
import { startTheme } from "./theme.js";

/** @param {Document} page */
function mainOf(page) {
  return /** @type {HTMLElement} */ (page.querySelector("main"));
}

/** Splits the projector's ladder into as many columns as keep its type large. */
function fitLadder() {
  const main = mainOf(document);
  const entrants = main.querySelectorAll(".ladder li").length;
  if (entrants === 0) return;
  const columns = Math.max(1, Math.round(Math.sqrt((entrants * innerWidth) / innerHeight / 10.5)));
  main.dataset.columns = String(columns);
  main.style.setProperty("--columns", String(columns));
  main.style.setProperty("--rows", String(Math.ceil(entrants / columns)));
}

/** Puts a button under each table of which the stylesheet hides some rows. */
function offerFoldedRows() {
  for (const pane of document.querySelectorAll(".scroll")) {
    const rows = [...pane.querySelectorAll("tbody tr")];
    const folded = rows.find((row) => !row.checkVisibility());
    if (!folded) continue;
    const button = make("button", "more", `Show all ${formatNumber(rows.length)}`);
    button.addEventListener("click", () => {
      document.body.classList.add("unfolded");
      folded.querySelector("a")?.focus(); // The button has gone.
    });
    pane.after(button);
  }
}

function keyedRows() {
  return [...document.querySelectorAll("[data-key]")].map((row) => ({ row, key: row.getAttribute("data-key"), box: row.getBoundingClientRect() }));
}

/**
 * Puts new results in place. Focus and scrolling stay, and rows glide to their new ranks.
 * @param {HTMLElement} fresh
 */
function swapIn(fresh) {
  const before = new Map(keyedRows().map(({ key, box }) => [key, box]));
  const focused = document.activeElement?.closest("main a")?.getAttribute("href");
  // Several links may lead to one page, so the focus goes by its section too.
  const section = document.activeElement?.closest("table, section")?.id;
  const scrolled = [...document.querySelectorAll(".scroll")].map((pane) => pane.scrollLeft);
  mainOf(document).replaceWith(fresh);
  fitLadder();
  offerFoldedRows();
  fresh.querySelectorAll(".scroll").forEach((pane, i) => (pane.scrollLeft = scrolled[i] ?? 0));
  const twins = [...fresh.querySelectorAll("a")].filter((link) => link.getAttribute("href") === focused);
  (twins.find((link) => link.closest("table, section")?.id === section) ?? twins[0])?.focus({ preventScroll: true });
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const { row, key, box } of keyedRows()) {
    const { x, y } = before.get(key) ?? box;
    if (x === box.x && y === box.y) continue;
    row.animate({ transform: [`translate(${x - box.x}px, ${y - box.y}px)`, "none"] }, { duration: 550, easing: "ease-in-out" });
  }
}

async function keepFresh() {
  for (let shown = ""; mainOf(document).dataset.refresh; ) {
    await new Promise((resolve) => setTimeout(resolve, Number(mainOf(document).dataset.refresh)));
    if (document.hidden) continue;
    const html = await fetch(location.href)
      .then((response) => (response.ok ? response.text() : ""))
      .catch(() => "");
    const fresh = html === shown ? null : mainOf(new DOMParser().parseFromString(html, "text/html"));
    byId("lost").hidden = html !== "";
    byId("live").hidden = html === ""; // The judge has gone, and what is shown may be old.
    if (!fresh) continue;
    swapIn(fresh);
    shown = html;
  }
}

startTheme(() => {});
addEventListener("resize", fitLadder);
fitLadder();
offerFoldedRows();
keepFresh();
