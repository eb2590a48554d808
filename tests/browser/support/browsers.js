import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

/** The path in the environment variable, or else that of the first of these programs on PATH. */
function locate(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const isProgram = (path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  };
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}

export const chromium = () => ({
  executablePath: locate("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});

export const firefox = () => locate("FIREFOX", ["firefox-esr", "firefox"]);
