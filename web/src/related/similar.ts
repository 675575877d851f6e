// Looks up a page's similar pages, and follows the bundle when it is deployed anew.
import { hasCode, searchError } from "../errors.js";
import { fetchBytes, isStall } from "../network.js";
import { siteRoot } from "../site-root.js";
import { storageAt } from "../storage.js";
import type { Hit } from "../types.js";
import { hostOf, keysFor } from "./keys.js";
import { type Root, Tree } from "./tree.js";

/** The builder puts it in front of this script. */
declare const SIMILAR: Root;

const DEFAULT_LIMIT = 5;
const folder = new URL(".", `${import.meta.url}`);
let tree = new Tree(SIMILAR, storageAt(folder));

async function lookUp(tree: Tree, url: string, root: string): Promise<Hit[]> {
  const base = tree.root.baseUrl ?? root;
  const [baseUrl, rootUrl] = [new URL(base, folder), new URL(root, folder)];
  const unknown = searchError("unknownPage", `no page has the address "${url}"`);
  let whole: URL;
  try {
    whole = new URL(url, baseUrl);
  } catch {
    throw unknown;
  }
  // A path fits a page on any host. So does an address on this page's host, which may be a preview of the site.
  const isAnyHost = !/^\w+:/.test(url) || whole.host === globalThis.location?.host;
  for (const key of keysFor(whole, [baseUrl, rootUrl])) {
    const entries = await tree.entries(key);
    const entry = entries.find(({ host }) => host === hostOf(whole)) ?? entries.find(({ host }) => isAnyHost || !host);
    if (!entry) continue;
    return entry.hits.map(({ url, title, excerpt, score, meta }) => {
      // After a space comes what only a link to a file on disk needs.
      const [path = "", fileOnly = ""] = url.split(" ");
      const joined = /^(https?:\/)?\//.test(path) ? path : base + path + (base.startsWith("file:") ? fileOnly : "");
      return { url: joined, title, excerpt, section: null, score, meta: Object.fromEntries(meta) };
    });
  }
  throw unknown;
}

/** The root that the host has now. This script may have come from a cache, and name files that are gone. */
async function latestRoot(): Promise<Root> {
  const script = new TextDecoder().decode(await fetchBytes(new URL("findling-related.js", folder), "reload"));
  return JSON.parse(/\nconst SIMILAR=([^\n]*);/.exec(script)?.[1] ?? "");
}

/** See `Index.similar`. `root` is what the URLs of a folder's pages are joined to. */
export async function similar(
  url: string | URL,
  options?: { limit?: number },
  root = siteRoot(folder),
): Promise<Hit[]> {
  if (typeof url !== "string" && !(url instanceof URL)) throw new TypeError("the address must be a string or a URL");
  const limit = options?.limit ?? DEFAULT_LIMIT;
  if (!/^(\d+|Infinity)$/.test(`${limit}`)) {
    throw searchError("badOption", `limit must be a whole number, not "${limit}"`);
  }
  const hits = await lookUp(tree, `${url}`, root).catch(async (error) => {
    if (!hasCode(error, "unavailable", "damaged")) throw error;
    // Nothing that was read before can be trusted, and a host that compresses files may have spoilt a range.
    const storage = tree.storage.renewed?.(hasCode(error, "damaged")) ?? tree.storage;
    tree = new Tree(tree.root, storage);
    // A host that hangs would make the reader wait a second time.
    if (isStall(error)) throw error;
    tree = new Tree(await latestRoot().catch(() => tree.root), storage);
    return lookUp(tree, `${url}`, root);
  });
  return hits.slice(0, limit);
}
