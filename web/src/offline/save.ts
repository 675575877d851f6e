// Saves a whole bundle in the browser's Cache Storage. The copy that was saved before works until the new one is whole.
import type { Deployment } from "../deployment.js";
import { searchError } from "../errors.js";
import { request } from "../network.js";
import type { Progress } from "../types.js";
import { cacheName, FROM_HOST, plainResponse } from "./copy.js";
import { startWorker, stopWorker } from "./registration.js";
import { isDataFile, isScript, isSearchPage } from "./verify.js";

/** The entry script goes last, as it decides which data files are read. */
const SCRIPTS = ["findling-ui.js", "findling-results.js", "findling-page.js", "findling-offline.js", "findling.js"];
/** The addresses of the search page, for each of its two names. Many hosts also serve a page without `.html`. */
const PAGES = [
  ["index.html", "./", "index"],
  ["findling.html", "findling"],
] as const;
const AT_ONCE = 6;

type SavedFile = [path: string, response: Response];

/** A file as the host has it now, past all caches. `undefined` if the host has none, and `null` if `isRight` refuses it. */
async function fetchFile(url: URL, isRight: (bytes: Uint8Array) => boolean): Promise<Response | undefined | null> {
  try {
    const { response, read, cancel } = await request(url, { cache: "no-store" });
    if ([403, 404, 410].includes(response.status)) return void cancel();
    const bytes = await read();
    return isRight(bytes) ? plainResponse(bytes, response) : null;
  } catch (cause) {
    throw searchError("unavailable", `cannot load ${url}: ${(cause as Error).message}`, cause);
  }
}

function missing(url: URL): never {
  throw searchError("damaged", `${url} is missing or damaged`);
}

async function fetchEntryFiles(folder: URL, { head, hasSimilar }: Deployment, hadPage: boolean): Promise<SavedFile[]> {
  const fresh = (path: string) => new URL(`${path}?${FROM_HOST}=${Date.now()}`, folder);
  const files: SavedFile[] = [];
  let isReplaced = false;
  for (const addresses of PAGES) {
    const page = await fetchFile(fresh(addresses[0]), isSearchPage);
    isReplaced ||= page === null;
    if (!page) continue;
    files.push(...addresses.map((path): SavedFile => [path, page.clone()]));
    break;
  }
  // Search works without its page, which an owner may have removed. But a maintenance page must not cost the saved one.
  if (!files.length && isReplaced && hadPage) missing(new URL(PAGES[0][0], folder));
  for (const name of hasSimilar ? ["findling-related.js", ...SCRIPTS] : SCRIPTS) {
    const script = await fetchFile(fresh(name), (bytes) => isScript(name, bytes, name === "findling.js" ? head : ""));
    files.push([name, script ?? missing(new URL(name, folder))]);
  }
  return files;
}

async function saveCopy(folder: URL, deployment: Deployment, onProgress?: (progress: Progress) => void): Promise<void> {
  const data = Object.keys(await deployment.files());
  const cache = await caches.open(cacheName(folder));
  const total = data.length + 1;
  let done = 0;

  // Data files are named by their content, so new ones cannot harm the old copy, and a later try need not fetch them.
  const queue = [...data];
  const saveData = async () => {
    for (let path = queue.pop(); path; path = queue.pop()) {
      const url = new URL(path, folder);
      const isRight = isDataFile.bind(null, path);
      const saved = await (await cache.match(url))?.arrayBuffer();
      if (!saved || !isRight(new Uint8Array(saved))) {
        await cache.put(url, (await fetchFile(new URL(`?${FROM_HOST}`, url), isRight)) ?? missing(url));
      }
      onProgress?.({ done: ++done, total });
    }
  };
  const failures: unknown[] = [];
  const stop = (error: unknown) => {
    failures.push(error);
    queue.length = 0;
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => saveData().catch(stop)));
  if (failures.length) throw failures[0];

  const savedPages = await Promise.all(PAGES.map(([path]) => cache.match(new URL(path, folder))));
  const entryFiles = await fetchEntryFiles(folder, deployment, savedPages.some(Boolean));
  await startWorker(folder);
  for (const [path, response] of entryFiles) await cache.put(new URL(path, folder), response);
  const current = new Set([...data, ...entryFiles.map(([path]) => path)].map((path) => new URL(path, folder).href));
  for (const { url } of await cache.keys()) if (!current.has(url)) await cache.delete(url);
  onProgress?.({ done: total, total });
}

/** One tab at a time, or one could delete the files that another has just saved. */
async function inTurn(folder: URL, work: () => Promise<void>): Promise<void> {
  await (navigator.locks ? navigator.locks.request(cacheName(folder), work) : work());
}

/** `latest` gives the bundle that the host has now. */
export function save(
  folder: URL,
  latest: () => Promise<Deployment>,
  onProgress?: (progress: Progress) => void,
): Promise<void> {
  return inTurn(folder, async () => {
    const deployment = await latest().catch((cause) => {
      throw searchError("unavailable", `cannot load findling.js: ${cause.message}`, cause);
    });
    await saveCopy(folder, deployment, onProgress);
  });
}

export function remove(folder: URL): Promise<void> {
  return inTurn(folder, async () => {
    await caches.delete(cacheName(folder));
    await stopWorker(folder);
  });
}
