// The service worker. It answers for the files of a saved bundle, and leaves all other requests alone.
// It finds bundles by their caches, so a site's own worker can import it wherever that lies.
import { request } from "./network.js";
import { FROM_HOST, plainResponse } from "./offline/copy.js";
import { isScript, isSearchPage } from "./offline/verify.js";

/** The parts of a worker's global scope that are used here. Its own types clash with those of a page. */
interface WorkerEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

/** How long a reader waits for the host before the saved copy is used. */
const PATIENCE_MS = 3000;
/** For this long after the host has failed, a page's scripts do not wait for it again. */
const OUTAGE_MS = 20_000;
const DATA_FILE = /\/data\/[0-9a-f]{12}\.bin$/;
const SCRIPT = /\/(findling(-[a-z]+)?\.js)$/;

let failedAt = 0;

async function savedCopy(address: string): Promise<Response | undefined> {
  for (const cacheName of await caches.keys()) {
    const saved = cacheName.startsWith("findling ") && (await caches.match(address, { cacheName }));
    if (saved) return saved;
  }
}

async function rangeOf(saved: Response, range: string | null): Promise<Response> {
  const [, first, last] = /^bytes=(\d+)-(\d+)$/.exec(range ?? "") ?? [];
  if (!first) return saved;
  const whole = await saved.blob();
  const part = whole.slice(Number(first), Number(last) + 1);
  const headers = { "Content-Range": `bytes ${first}-${Number(first) + part.size - 1}/${whole.size}` };
  return new Response(part, { status: 206, headers });
}

/** The host's version of a script or of the search page, which may be newer than the saved one. */
async function fromHost(url: URL): Promise<Response> {
  // A slow link may take longer for the whole file, so only a silence counts.
  const { response, read } = await request(url, { cache: "no-cache" }, PATIENCE_MS);
  // The browser must see this one, to ask the reader to log in again.
  if (response.status === 401) return plainResponse(new Uint8Array(), response, 401);
  const bytes = await read();
  const script = SCRIPT.exec(url.pathname)?.[1];
  if (!(script ? isScript(script, bytes) : isSearchPage(bytes))) throw new Error(`${url} is not the bundle's`);
  return plainResponse(bytes, response);
}

async function answer(asked: Request, url: URL): Promise<Response> {
  const isPage = asked.mode === "navigate";
  const address = url.origin + url.pathname;
  const saved = await savedCopy(address);
  if (!saved) {
    const isFolder = isPage && (await savedCopy(`${address}/`));
    return isFolder ? Response.redirect(`${address}/${url.search}`) : fetch(asked);
  }
  // A data file is named by its content, so the host has no other.
  if (DATA_FILE.test(url.pathname)) return rangeOf(saved, asked.headers.get("Range"));
  const isUpdate = asked.cache === "reload" || url.searchParams.has("head");
  if (!isPage && !isUpdate && Date.now() - failedAt < OUTAGE_MS) return saved;
  try {
    const response = await fromHost(url);
    failedAt = 0;
    return response;
  } catch {
    failedAt = Date.now();
    return saved;
  }
}

self.addEventListener("install", () => self.skipWaiting());
// The tab that saved the bundle was opened before this worker was there.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const asked = event.request;
  const url = new URL(asked.url);
  const mayBeSaved = asked.mode === "navigate" || DATA_FILE.test(url.pathname) || SCRIPT.test(url.pathname);
  if (asked.method === "GET" && mayBeSaved && !url.searchParams.has(FROM_HOST)) {
    event.respondWith(answer(asked, url));
  }
});
