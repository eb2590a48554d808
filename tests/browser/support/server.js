// Serves a built site as a static host would: on loopback, gzipped, and from a sub-folder.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { gzipSync } from "node:zlib";

const FOLDER = "/some/folder/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

export async function serveSite(root = process.env.SITE ?? "dist") {
  const zipped = new Map();
  const sent = [];
  const server = await listen(async (request, response) => {
    const path = normalize(new URL(request.url, "http://site").pathname);
    const file = join(root, path.slice(FOLDER.length) || "index.html");
    try {
      if (!path.startsWith(FOLDER)) throw new Error("outside the site's folder");
      if (!zipped.has(file)) zipped.set(file, gzipSync(await readFile(file)));
    } catch {
      return response.writeHead(404).end();
    }
    sent.push({ file, bytes: zipped.get(file).length });
    const headers = { "content-type": TYPES[extname(file)], "content-encoding": "gzip", "access-control-allow-origin": "*" };
    response.writeHead(200, headers).end(zipped.get(file));
  });
  return { ...server, url: server.origin + FOLDER, sent };
}
