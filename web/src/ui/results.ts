// Runs the search that a state asks for, and turns its results into a batch.
import { hasCode } from "../errors.js";
import type { Results, SearchOptions } from "../types.js";
import { button, h } from "./dom.js";
import { showHit } from "./hit.js";
import { languageMenu, showFacets, sortMenu } from "./refinements.js";
import type { Batch, Context } from "./state.js";

/** How many further sections a hit shows by default. */
export const SECTIONS = 2;
const NOTHING: Results = { total: 0, hits: [], correction: null, missing: [], facets: {} };

function searchOptions({ index, state: { filters, sort, category, language } }: Context): SearchOptions {
  const valuesOf = (name: string) => filters.filter((filter) => filter[0] === name).map((filter) => filter[1]);
  const [, field = "", order] = /^(.*):(asc|desc)$/.exec(sort) ?? [];
  return {
    filters: Object.fromEntries(filters.map(([name]) => [name, valuesOf(name)])),
    sort: index.sorts.includes(field) ? { [field]: order as "asc" | "desc" } : undefined,
    category: category || undefined,
    language: language || undefined,
  };
}

export async function loadResults(context: Context, offset: number, sections: number): Promise<Batch> {
  const { index, state, t, change } = context;
  const options = { ...searchOptions(context), offset, sections };
  const { total, estimated, hits, correction, facets } = await index.search(state.query, options).catch((error) => {
    // A shared link may name a filter that the site no longer has. The reader can then remove it.
    if (hasCode(error, "unknownFilter")) return NOTHING;
    throw error;
  });
  // Drawing gets a task of its own, so that a key pressed meanwhile need not wait for both.
  await new Promise((resume) => setTimeout(resume));

  const query = state.query.trim();
  const count = `${estimated ? "≈ " : ""}${t("count", total)}`;
  const found = [count, correction && t("correction", correction.trim())].filter(Boolean).join(" · ");
  const remedy = state.filters.length
    ? button({ class: "action", click: () => change({ filters: [] }) }, t("reset"))
    : h("p", { dir: "auto" }, t("advice"));
  return {
    summary: total ? found : t(query ? "empty" : "nothing", query),
    menus: [languageMenu(context), total > 0 && sortMenu(context)],
    above: showFacets(context, facets),
    items: hits.map((hit) => showHit(hit, correction ?? query)),
    total,
    remedy: !total && remedy,
  };
}
