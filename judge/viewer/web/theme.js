import { byId } from "./dom.js";

/**
 * Runs the button that switches between light and dark. The choice holds for
 * the site's other pages, where the browser lets it be stored.
 * @param {() => void} changed
 */
export function startTheme(changed) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {(store: Storage) => void} use */
  const withStore = (use) => {
    try {
      use(sessionStorage);
    } catch {
      // The theme then holds for this page alone.
    }
  };
  withStore((store) => {
    const stored = store.getItem("gavel-theme");
    if (stored) root.dataset.theme = stored;
  });
  system.addEventListener("change", changed);
  byId("theme").addEventListener("click", () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
    const theme = dark ? "light" : "dark";
    root.dataset.theme = theme;
    withStore((store) => store.setItem("gavel-theme", theme));
    changed();
  });
}
