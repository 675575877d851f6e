// The JS API as a client of `findling serve`, which gives out this script. Searches go to the server's `/api/search`.
import { searchError } from "./errors.js";
import { request } from "./network.js";
import { flatten } from "./options.js";
import type { Index, OpenOptions, Results } from "./types.js";

/** The server puts it in front of this script. */
declare const NAMES: Pick<Index, "languages" | "sorts" | "numbers" | "dates">;

const BAD_REQUEST = 400;

async function ask<T>(route: string, parameters: Record<string, string>): Promise<T> {
  const url = new URL(`../api/${route}?${new URLSearchParams(parameters)}`, `${import.meta.url}`);
  const unavailable = (cause: Error): never => {
    throw searchError("unavailable", `cannot load ${url.pathname}: ${cause.message}`, cause);
  };
  const answer = await request(url, {}).catch(unavailable);
  if (answer.response.status === BAD_REQUEST) {
    const { code = "badOption", error } = await answer.response.json().catch(unavailable).finally(answer.cancel);
    throw searchError(code, error);
  }
  // A proxy may answer with its login page.
  return answer
    .read()
    .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)))
    .catch(unavailable);
}

export async function open({ root = "/" }: OpenOptions = {}): Promise<Index> {
  const given = (options: unknown) => ({ root: root.replace(/\/?$/, "/"), options: JSON.stringify(flatten(options)) });
  const { languages, sorts, numbers, dates } = NAMES;
  return {
    ...{ languages, sorts, numbers, dates },
    async search(query, options) {
      if (typeof query !== "string") throw new TypeError("the query must be a string");
      type Answer = Omit<Results, "hits"> & { results: Results["hits"] };
      const { results, ...rest } = await ask<Answer>("search", { q: query, ...given(options) });
      return { ...rest, hits: results };
    },
    browse: (category, options) => ask("browse", given({ ...options, category })),
    async similar(url, { limit } = {}) {
      const parameters = { url: `${url}`, ...(limit === undefined ? {} : { limit: `${limit}` }) };
      return (await ask<{ results: Results["hits"] }>("similar", parameters)).results;
    },
    download: () => Promise.reject(searchError("notBuilt", "a search on a server cannot be saved for offline use")),
    onUpdate: () => () => {},
  };
}
