// Sets the theme, starts the app, says so when it cannot, and tells a host page how tall an embed is.
{
  const files = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const PATIENCE_MS = 30_000;

  // This runs before the first paint, so an embed never flashes the wrong theme or the site's header.
  const keys = new URLSearchParams(location.search.toLowerCase().replaceAll("&amp;", "&"));
  document.documentElement.dataset.theme = keys.get("theme")?.trim() ?? "";
  document.documentElement.classList.toggle("embedded", Boolean(keys.get("embed")));
  // The app mends a link that was encoded twice, so any mention of the key brings the sheet.
  if (/embed/i.test(location.search)) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: files.embedStyle, blocking: "render" }));
  }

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
    // An embed stretches to fill its frame, so it is measured with that turned off.
    const report = () => {
      document.documentElement.classList.add("measuring");
      const tokenpaceHeight = Math.ceil(document.body.getBoundingClientRect().height);
      document.documentElement.classList.remove("measuring");
      parent.postMessage({ tokenpaceHeight }, "*");
    };
    new ResizeObserver(report).observe(document.body);
    new MutationObserver(report).observe(document.body, { subtree: true, childList: true, attributeFilter: ["open", "data-phase"] });
    addEventListener("message", (event) => event.source === parent && event.data === "tokenpace?" && report());
  };

  Object.assign(window, { tokenpaceFailed: fail });
  addEventListener("DOMContentLoaded", () => {
    start();
    if (parent !== window) reportHeights();
  });
}
