// Sets the theme, starts the app, says so when it cannot, and tells a host page how tall an embed is.
{
  const files = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const PATIENCE_MS = 30_000;

  // This runs before the first paint, so an embed never flashes the wrong theme or the site's header.
  const keys = new URLSearchParams(location.search.toLowerCase().replaceAll("&amp;", "&"));
  document.documentElement.dataset.theme = keys.get("theme")?.trim() ?? "";
  document.documentElement.classList.toggle("embedded", Boolean(keys.get("embed")));

  /**
   * Replaces the page with a message that keeps the link.
   * @param {string} cause
   */
  const fail = (cause) => {
    /** @type {(tag: string, text: string) => HTMLElement} */
    const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
    const link = Object.assign(element("a", location.href), { href: location.href });
    const retry = Object.assign(element("button", "Try again"), { onclick: () => location.reload() });
    const page = Object.assign(document.createElement("div"), { className: "sheet failure", role: "alert" });
    page.append(
      element("h1", "tokenpace could not run"),
      element("p", cause),
      element("p", "Nothing is lost. This link holds your setup, so try it again, or in another browser:"),
      link,
      retry,
    );
    document.body.replaceChildren(page);
  };

  const start = async () => {
    if (typeof WebAssembly !== "object") return fail("It needs WebAssembly, which this browser lacks or has turned off.");
    try {
      const late = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS, "the request timed out"));
      await (await Promise.race([import(new URL(files.module ?? "", location.href).href), late])).default();
    } catch (error) {
      fail(`It failed to load: ${error}`);
    }
  };

  const reportHeights = () => {
    const report = () => parent.postMessage({ tokenpaceHeight: Math.ceil(document.body.scrollHeight) }, "*");
    new ResizeObserver(report).observe(document.body);
    addEventListener("message", (event) => event.source === parent && event.data === "tokenpace?" && report());
  };

  Object.assign(window, { tokenpaceFailed: fail });
  addEventListener("DOMContentLoaded", () => {
    start();
    if (parent !== window) reportHeights();
  });
}
