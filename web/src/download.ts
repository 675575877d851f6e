// Saves a whole bundle in the browser's Cache Storage, for a service worker to serve offline.
import { searchError } from "./errors.js";
import { checked } from "./storage.js";
import type { Progress } from "./types.js";

/** The entry script goes last: until it is replaced, the copy that was saved before still works. */
const ENTRY_FILES = ["./", "findling-ui.js", "findling-page.js", "findling.js"];
const AT_ONCE = 6;

/** `sizes` has the size of each data file. */
export async function download(
  folder: URL,
  sizes: Record<string, number>,
  onProgress?: (progress: Progress) => void,
): Promise<void> {
  const cache = await caches.open(`findling ${folder}`);
  const urls = (files: string[]): string[] => files.map((file) => new URL(file, folder).href);
  const [data, entries] = [urls(Object.keys(sizes)), urls(ENTRY_FILES)];
  const total = data.length + entries.length;
  let done = 0;

  async function save(url: string, isData: boolean): Promise<void> {
    // A data file is named by its content, so one that is there is right.
    if (!(isData && (await cache.match(url)))) {
      const response = await fetch(url, { cache: "reload" });
      // An error page that came with status 200 would stay for good.
      const size = sizes[url.slice(folder.href.length)];
      if (isData && (await checked(response.clone()).blob()).size !== size)
        throw searchError("damaged", `${url} is damaged`);
      // Search works without the search page, which not every host serves under the folder's name.
      if (response.ok || url !== folder.href) await cache.put(url, checked(response));
    }
    onProgress?.({ done: ++done, total });
  }

  const queue = data.values();
  const work = async (): Promise<void> => {
    for (const url of queue) await save(url, true);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  for (const url of entries) await save(url, false);
  const current = new Set([...data, ...entries]);
  for (const old of await cache.keys()) if (!current.has(old.url)) await cache.delete(old);
}
