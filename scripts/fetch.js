// The site's own `fetch`, which scripts/bundle puts under its code. A request that hangs is ended, and not just given
// up on, because the loader of the later stages would hand the same hung request to the next try.
const PATIENCE_MS = { answer: 15_000, body: 60_000 };

export async function fetch(resource) {
  const request = new AbortController();
  const end = () => request.abort(new Error("the request timed out"));
  const waiting = setTimeout(end, PATIENCE_MS.answer);
  const response = await globalThis.fetch(resource, { signal: request.signal });
  clearTimeout(waiting);
  setTimeout(end, PATIENCE_MS.body);
  return response;
}
