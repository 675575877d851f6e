// The JS API. It fetches, and the wasm engine computes. This file also follows the bundle when it is deployed anew.
import { type Deployment, openDeployment } from "./deployment.js";
import { headFile } from "./engine.js";
import { hasCode, searchError } from "./errors.js";
import type * as Related from "./findling-related.js";
import { fetchBytes, isStall } from "./network.js";
import type * as Offline from "./offline/save.js";
import { importScript } from "./scripts.js";
import { siteRoot } from "./site-root.js";
import type { Index, OpenOptions } from "./types.js";

const CHECK_INTERVAL_MS = 5 * 60_000;

/** Not a part of the API: through this, the script of an older bundle opens this one. */
export const bundle = { head: headFile(), open: openDeployment };
type EntryScript = { bundle: typeof bundle };

async function openAt(folder: URL, root: string): Promise<Index> {
  let current = await openDeployment(folder, root);
  let checkedAt = Date.now();
  let checking: Promise<void> | undefined;
  const listeners = new Set<() => void>();

  /** Switches to the bundle that the host has now, if that is another. */
  async function update(): Promise<void> {
    const script = new URL("findling.js", folder);
    const text = new TextDecoder().decode(await fetchBytes(script, "reload"));
    const head = /^\/\/ Findling bundle \d+ (\S+)/.exec(text)?.[1];
    if (!head) throw new Error(`${script} is damaged`);
    if (head === current.head) return;
    // Under a new URL, as a page imports each URL once.
    script.searchParams.set("head", head);
    const next = await importScript<EntryScript>(script, (module) => {
      if (module.bundle.head !== head) throw new Error(`${script} has changed again`);
    });
    current = await next.bundle.open(folder, root);
    for (const listener of listeners) queueMicrotask(listener);
  }

  function check(): Promise<void> {
    checkedAt = Date.now();
    checking ??= update().finally(() => {
      checking = undefined;
    });
    return checking;
  }

  async function onCurrent<T>(call: (deployment: Deployment) => Promise<T>): Promise<T> {
    const tried = current;
    const answer = call(tried);
    if (Date.now() - checkedAt >= CHECK_INTERVAL_MS) check().catch(() => {});
    try {
      return await answer;
    } catch (error) {
      // After a redeploy the old files are gone. But a host that hangs would make the reader wait a second time.
      if (hasCode(error, "unavailable", "damaged") && !isStall(error)) await check().catch(() => {});
      if (current === tried) throw error;
      return call(current);
    }
  }

  return {
    get languages() {
      return current.languages;
    },
    get sorts() {
      return current.sorts;
    },
    get numbers() {
      return current.numbers;
    },
    get dates() {
      return current.dates;
    },
    search: (query, options) => onCurrent((deployment) => deployment.search(query, options)),
    browse: (category, options) => onCurrent((deployment) => deployment.browse(category, options)),
    async similar(url, options) {
      if (!current.hasSimilar) throw searchError("notBuilt", "build the bundle with similar = true");
      const { similar } = await importScript<typeof Related>(
        new URL(`findling-related.js?head=${current.head}`, folder),
      );
      return similar(url, options, root);
    },
    async download(options) {
      const { save } = await importScript<typeof Offline>(new URL(`findling-offline.js?head=${current.head}`, folder));
      await save(folder, () => check().then(() => current), options?.onProgress);
    },
    onUpdate(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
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
