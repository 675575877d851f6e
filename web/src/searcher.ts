// Hands the calls of `search` and `browse` to the engine, which checks their options.
import type { Engine } from "../generated/engine.js";
import { names } from "./engine.js";
import type { Loader } from "./loader.js";
import { flatten } from "./options.js";
import type { Index, Listing, Results } from "./types.js";

export type Searcher = Omit<Index, "similar" | "download" | "onUpdate"> & { hasSimilar?: true };

/** Backspace asks again for what was just answered. */
const RECENT_QUERIES = 40;
const MAX_RECENT_LENGTH = 30_000;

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
