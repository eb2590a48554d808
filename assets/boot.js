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

  /**
   * @param {string} script The module that wasm-bindgen wrote.
   * @param {string} wasm
   * @returns {Promise<object>} Its exports.
   */
  const load = async (script, wasm) => {
    const module = await import(new URL(script, location.href).href);
    await module.default({ module_or_path: wasm });
    return module;
  };

  /** @type {Promise<object> | undefined} */
  let importer;
  let attempts = 0;
  const loadImporter = () => {
    // The query ties the importer to this release, and gets a retry past the browser's memory of a failure.
    const version = `?${files.js?.replace(/\W/g, "")}${attempts}`;
    importer ??= load(`importer.js${version}`, `importer_bg.wasm${version}`).catch((error) => {
      importer = undefined;
      attempts += 1;
      throw error;
    });
    return importer;
  };

  Object.assign(window, { tokenpace: { fail, loadImporter } });

  if (typeof WebAssembly === "object") {
    load(files.js ?? "", files.wasm ?? "").catch((error) => fail(`It failed to load: ${error}`));
  } else {
    fail("It needs WebAssembly, which this browser lacks or has turned off.");
  }

  if (parent !== window) {
    const report = () => parent.postMessage({ tokenpaceHeight: Math.ceil(document.body.scrollHeight) }, "*");
    new ResizeObserver(report).observe(document.body);
    addEventListener("message", (event) => event.source === parent && event.data === "tokenpace?" && report());
  }
}
