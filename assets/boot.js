// Starts the app, says so when it cannot, and tells a host page how tall an embed is.
{
  const files = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;

  /**
   * Replaces the page with a message that keeps the link.
   * @param {string} cause
   */
  const fail = (cause) => {
    /** @type {(tag: string, text: string) => HTMLElement} */
    const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
    const link = Object.assign(element("a", location.href), { href: location.href });
    const page = Object.assign(document.createElement("div"), { className: "sheet failure", role: "alert" });
    page.append(
      element("h1", "tokenpace could not run"),
      element("p", cause),
      element("p", "Nothing is lost. This link holds your setup, so try it again, or in another browser:"),
      link,
    );
    document.body.replaceChildren(page);
  };

  Object.assign(window, { tokenpaceFailed: fail });

  if (typeof WebAssembly === "object") {
    import(new URL(files.module ?? "", location.href).href)
      .then((module) => module.default())
      .catch((error) => fail(`It failed to load: ${error}`));
  } else {
    fail("It needs WebAssembly, which this browser lacks or has turned off.");
  }

  if (parent !== window) {
    const report = () => parent.postMessage({ tokenpaceHeight: Math.ceil(document.body.scrollHeight) }, "*");
    new ResizeObserver(report).observe(document.body);
    addEventListener("message", (event) => event.source === parent && event.data === "tokenpace?" && report());
  }
}
