// The JS API. It fetches, and the wasm engine computes.
import { download } from "./download.js";
import { headFile, startEngine } from "./engine.js";
import { hasCode } from "./errors.js";
import { Loader } from "./loader.js";
import { searcher } from "./searcher.js";
import { checked, storageAt } from "./storage.js";
import type { Index, OpenOptions } from "./types.js";

/** The folder above the bundle: a path if it is on this page's origin or on disk, and else a whole URL. */
function siteRoot(folder: URL): string {
  const root = new URL("..", folder);
  if (root.protocol === "file:") return "/";
  return root.origin === globalThis.location?.origin && !root.pathname.startsWith("//") ? root.pathname : root.href;
}

/** The index of the bundle that has replaced this script's, if one has. */
async function successor(options: Required<OpenOptions>): Promise<Index | undefined> {
  const script = new URL("findling.js", options.bundle);
  const text = await checked(await fetch(script, { cache: "reload" })).text();
  const file = /^\/\/ Findling bundle \d+ (\S+)/.exec(text)?.[1];
  if (!file || file === headFile()) return undefined;
  // Under a new URL, as a page imports each URL once.
  script.searchParams.set("head", file);
  const module: { open: typeof open } = await import(/* @vite-ignore */ /* webpackIgnore: true */ script.href);
  return module.open(options);
}

async function openAt(folder: URL, root: string): Promise<Index> {
  const engine = await startEngine().catch((cause) => {
    throw new Error(`cannot start the engine in findling.js: ${cause}`, { cause });
  });
  const loader = new Loader(engine, storageAt(folder));
  const own: Index = {
    ...searcher(engine, loader, root),
    async download({ onProgress } = {}) {
      await download(folder, await loader.run<Record<string, number>>(engine.files()), onProgress);
    },
  };

  let current = own;
  // After a redeploy this script may be an old one from a cache, whose files are gone.
  async function recovering<T>(call: (index: Index) => Promise<T>): Promise<T> {
    const tried = current;
    try {
      return await call(tried);
    } catch (error) {
      if (current === own && hasCode(error, "unavailable", "damaged")) {
        current = (await successor({ bundle: folder, root }).catch(() => undefined)) ?? current;
      }
      if (current === tried) throw error;
      return call(current);
    }
  }
  return {
    ...own,
    search: (query, options) => recovering((index) => index.search(query, options)),
    browse: (category, options) => recovering((index) => index.browse(category, options)),
    download: (options) => recovering((index) => index.download(options)),
  };
}

const opened = new Map<string, Promise<Index>>();

/** Opens the bundle that this script belongs to. The same options give the same index. */
export async function open({ bundle, root }: OpenOptions = {}): Promise<Index> {
  const named = bundle && new URL(`${bundle}`.replace(/\/?$/, "/"), globalThis.location?.href ?? import.meta.url);
  const folder = named || new URL(".", `${import.meta.url}`);
  const key = `${folder} ${root}`;
  const index = opened.get(key) ?? openAt(folder, root?.replace(/\/?$/, "/") ?? siteRoot(folder));
  opened.set(key, index);
  return index;
}
