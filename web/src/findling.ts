// The JS API. It fetches, and the wasm engine computes.
import type { Engine } from "../generated/engine.js";
import { startEngine } from "./engine.js";
import { type Block, Loader } from "./loader.js";
import type { Index, Results, SearchOptions } from "./types.js";

export type * from "./types.js";

/** Fetched bytes that the engine keeps between searches. Decoded, they take about three times that. */
const CACHE_BYTES = 8e6;

interface Answer {
  results: Results | null;
  need: Block[];
  error: string | null;
}

/** The folder above the bundle: a path if it is on this page's origin, and else a whole URL. */
function siteRoot(folder: URL): string {
  const root = new URL("..", folder);
  return root.origin === globalThis.location?.origin && !root.pathname.startsWith("//") ? root.pathname : root.href;
}

function count(name: string, value: number): number {
  if (!(value >= 0 && (Number.isInteger(value) || value === Infinity))) {
    throw new RangeError(`${name} must be a whole number, 0 or more, not ${value}`);
  }
  return Math.min(value, 2 ** 31);
}

function searchWith(engine: Engine, folder: URL): Index["search"] {
  const loader = new Loader(folder, (file, offset, bytes) => engine.supply(file, offset, bytes));
  const root = siteRoot(folder);
  let underWay = 0;

  return async (query, { limit = 10, offset = 0, filters = {}, sort = {}, explain = false }: SearchOptions = {}) => {
    if (typeof query !== "string") throw new TypeError("the query must be a string");
    const pairs = Object.entries(filters).flatMap(([name, values]) => [values ?? []].flat().flatMap((value) => [name, `${value}`]));
    const [[field, order] = [undefined, "asc"], ...further] = Object.entries(sort);
    if (further.length || (order !== "asc" && order !== "desc")) throw new TypeError('sort must be like { date: "desc" }');
    const window = [count("limit", limit), count("offset", offset)] as const;

    underWay++;
    try {
      for (;;) {
        const answer: Answer = engine.search(query, root, ...window, pairs, field, order === "desc", explain);
        if (answer.results) return answer.results;
        if (answer.error) throw new Error(answer.error);
        await loader.load(answer.need);
      }
    } catch (error) {
      loader.reset();
      throw error;
    } finally {
      if (--underWay === 0) engine.trim(CACHE_BYTES);
    }
  };
}

let opened: Promise<Index> | undefined;

/** Opens the bundle that this script belongs to. Every call gives the same index. */
export function open(): Promise<Index> {
  opened ??= startEngine().then((engine) => ({ search: searchWith(engine, new URL(".", import.meta.url)) }));
  return opened;
}
