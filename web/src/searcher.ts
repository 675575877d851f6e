// Checks the arguments of `search` and `browse`, and hands them to the engine.
import type { Engine } from "../generated/engine.js";
import type { Request } from "./engine.js";
import type { Loader } from "./loader.js";
import type { Index, Listing, Results, SearchOptions } from "./types.js";

export type Searcher = Omit<Index, "download">;

/** Backspace asks again for what was just answered. */
const RECENT_QUERIES = 40;
const MAX_RECENT_LENGTH = 30_000;

function count(name: string, value: number): number {
  if (!(value >= 0 && (Number.isInteger(value) || value === Infinity))) {
    throw new RangeError(`${name} must be a whole number, 0 or more, not ${value}`);
  }
  return Math.min(value, 2 ** 30);
}

function request(query: string, options: SearchOptions, root: string): Request {
  const { limit = 10, offset = 0, sections = 0, filters, sort, category, language, explain = false } = options;
  if (typeof query !== "string") throw new TypeError("the query must be a string");
  const [[field, order] = [undefined, "asc"], ...further] = Object.entries(sort ?? {});
  if (further.length || (order !== "asc" && order !== "desc"))
    throw new TypeError('sort must be like { date: "desc" }');
  return {
    query,
    root,
    limit: count("limit", limit),
    offset: count("offset", offset),
    sections: count("sections", sections),
    filters: Object.entries(filters ?? {}).flatMap(([name, values]) =>
      [values ?? []].flat().flatMap((value) => [name, `${value}`]),
    ),
    sort: field,
    descending: order === "desc",
    category: `${category ?? ""}`,
    language: `${language ?? ""}`,
    explain,
  };
}

/** `root` is what the URLs of a folder's pages are joined to. */
export function searcher(engine: Engine, loader: Loader, root: string): Searcher {
  const [languages, sorts]: [string[], string[]] = engine.names();
  // As text, so that a caller who changes its results does not change the next one's.
  const recent = new Map<string, string>();
  return {
    languages,
    sorts,
    async search(query, options = {}) {
      const checked = request(query, options, root);
      const key = JSON.stringify(checked);
      const known = recent.get(key);
      if (known) return JSON.parse(known);
      const results = await loader.run<Results>(engine.search(checked));
      const text = JSON.stringify(results);
      if (text.length <= MAX_RECENT_LENGTH) recent.set(key, text);
      for (const oldest of recent.keys()) if (recent.size > RECENT_QUERIES) recent.delete(oldest);
      return results;
    },
    async browse(category = "", { limit = 50, offset = 0 } = {}) {
      const window = [count("offset", offset), count("limit", limit)] as const;
      return loader.run<Listing>(engine.browse(`${category}`, ...window, root));
    },
  };
}
