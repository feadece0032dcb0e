// Fetch Python's large files, and keep them in the browser's cache storage for later pages.
// Each address holds a hash of its contents, so a kept file is never out of date.
import { downloads } from "./built.js";

const PATIENCE = 30_000; // milliseconds without a byte
const addressOf = (path) => new URL(path, import.meta.url).href;
const total = Object.values(downloads).reduce((a, b) => a + b);

// The cache is only a help: it is missing on plain http, and may be blocked or full.
const opening = Promise.resolve(self.caches?.open(`tabnet-course:${addressOf("..")}`)).catch(() => null);
export const kept = (path) => opening.then((cache) => cache.match(addressOf(path))).then((response) => response.arrayBuffer()).catch(() => null);
export const keep = (path, bytes) => opening.then((cache) => cache.put(addressOf(path), new Response(bytes))).catch(() => {});

/** Resolves to the bytes of each file, under its name. */
export async function downloadAll(onProgress) {
  await dropOlderEditions().catch(() => {});
  let arrived = 0;
  const count = (bytes) => onProgress((arrived += bytes) / total);
  const named = async ([path, size]) => {
    let bytes = await kept(path);
    if (bytes) count(size);
    else await keep(path, (bytes = await fetchWhole(addressOf(path), size, count)));
    return [path.split("/").at(-1), bytes];
  };
  return Object.fromEntries(await Promise.all(Object.entries(downloads).map(named)));
}

async function dropOlderEditions() {
  const folders = Object.keys(downloads).map((path) => new URL(".", addressOf(path)).href);
  const cache = await opening;
  for (const { url } of await cache.keys()) if (!folders.some((folder) => url.startsWith(folder))) await cache.delete(url);
}

async function fetchWhole(address, size, count) {
  const stalled = new AbortController();
  const wait = () => setTimeout(() => stalled.abort(new Error("The download stalled.")), PATIENCE);
  let timer = wait();
  const response = await fetch(address, { signal: stalled.signal, cache: "no-cache" });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      clearTimeout(timer);
      timer = wait();
      count(chunk.length);
      onward.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  clearTimeout(timer);
  if (bytes.byteLength !== size) throw new Error("A file arrived damaged.");
  return bytes;
}
