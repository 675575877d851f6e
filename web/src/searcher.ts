// Hands the calls of `search` and `browse` to the engine, which checks their options.
import type { Engine } from "../generated/engine.js";
import { names } from "./engine.js";
import type { Loader } from "./loader.js";
import type { Index, Listing, Results } from "./types.js";

export type Searcher = Omit<Index, "similar" | "download" | "onUpdate"> & { hasSimilar?: true };

/** Backspace asks again for what was just answered. */
const RECENT_QUERIES = 40;
const MAX_RECENT_LENGTH = 30_000;

const isObject = (value: unknown): boolean => ({}).toString.call(value) === "[object Object]";

/**
 * Options as the engine takes them: each value as a string, after the keys that lead to it.
 * So `{ filters: { topic: ["a", "b"] } }` gives `["filters", "topic", "a"]` and `["filters", "topic", "b"]`.
 */
function flatten(value: unknown, keys: string[] = []): string[][] {
  if (value === undefined || value === null) return [];
  if (value instanceof Date) return [[...keys, `${value.toJSON()}`]];
  // An object in a list gets a key of its own, so that its entries stay together.
  if (Array.isArray(value))
    return value.flatMap((item, at) => flatten(item, isObject(item) ? [...keys, `\0${at}`] : keys));
  if (!isObject(value)) return [[...keys, `${value}`]];
  return Object.entries(value).flatMap(([key, item]) => flatten(item, [...keys, key]));
}

/** `root` is what the URLs of a folder's pages are joined to. */
export function searcher(engine: Engine, loader: Loader, root: string): Searcher {
  // As text, so that a caller who changes its results does not change the next one's.
  const recent = new Map<string, string>();
  return {
    ...names(),
    async search(query, options) {
      if (typeof query !== "string") throw new TypeError("the query must be a string");
      const flat = flatten(options);
      const key = JSON.stringify([query, flat]);
      const known = recent.get(key);
      if (known) return JSON.parse(known);
      const results = await loader.run<Results>(() => engine.search(query, root, flat));
      const text = JSON.stringify(results);
      if (text.length <= MAX_RECENT_LENGTH) recent.set(key, text);
      for (const oldest of recent.keys()) if (recent.size > RECENT_QUERIES) recent.delete(oldest);
      return results;
    },
    async browse(category, options) {
      return loader.run<Listing>(() => engine.browse(root, flatten({ ...options, category })));
    },
  };
}
