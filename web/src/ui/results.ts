// Runs the search that a state asks for, and turns its results into a batch.
import { hasCode } from "../errors.js";
import type { Results, SearchOptions } from "../types.js";
import type { Child } from "./dom.js";
import { type HitLooks, showHit } from "./hit.js";
import { action, paragraph } from "./notices.js";
import { showRanges } from "./range-inputs.js";
import { languageMenu, showFacets, sortMenu } from "./refinements.js";
import type { Batch, Context, Slice, State } from "./state.js";

/** How many further sections a hit shows by default. */
export const SECTIONS = 2;
const RELATED_TERMS = 4;
const NOTHING: Results = { total: 0, hits: [], correction: null, missing: [], facets: {} };

export interface ResultOptions extends HitLooks {
  sections: number;
}

export function sortOf({ sort }: State): [field: string, order: "asc" | "desc"] | undefined {
  const [, field, order] = /^(.*):(asc|desc)$/.exec(sort) ?? [];
  return field ? [field, order as "asc" | "desc"] : undefined;
}

/** A shared link may name a field that the site no longer has. The reader then gets controls to take that back. */
export async function search({ index }: Context, state: State, options: SearchOptions): Promise<Results> {
  const { query, filters, bounds, category, language } = state;
  const conditions = (name: string) => [
    ...filters.filter((filter) => filter[0] === name).map((filter) => filter[1]),
    ...bounds.filter((bound) => bound[0] === name).map(([, operator, value]) => ({ [operator]: value })),
  ];
  const named = Object.fromEntries([...filters, ...bounds].map(([name]) => [name, conditions(name)]));
  const all = { ...options, filters: named, category, language };
  const sort = sortOf(state);
  try {
    return await index.search(query, { ...all, sort: sort && Object.fromEntries([sort]) }).catch((error) => {
      if (hasCode(error, "unknownSort")) return index.search(query, all);
      throw error;
    });
  } catch (error) {
    if (hasCode(error, "unknownFilter", "badOption")) return NOTHING;
    throw error;
  }
}

/** A button for the results that the chosen language or category shuts out, if there are any. It widens as little as it can. */
async function offerOutside(context: Context): Promise<Child> {
  const { state, t, change } = context;
  const { language, category } = state;
  for (const [label, changes] of [
    ["other-languages", language && { language: "" }],
    ["elsewhere", category && { category: "" }],
    ["elsewhere", language && category && { language: "", category: "" }],
  ] as const) {
    if (!changes) continue;
    const { total } = await search(context, { ...state, ...changes }, { limit: 0 });
    if (total) return action(t(label, t("count", total)), () => change(changes));
  }
}

async function remediesFor(context: Context): Promise<Child[]> {
  const { state, t, change } = context;
  const outside = await offerOutside(context);
  const isFiltered = state.filters.length + state.bounds.length > 0;
  const reset = isFiltered && action(t("reset"), () => change({ filters: [], bounds: [] }));
  return outside || reset ? [outside, reset] : [state.query.trim() && paragraph(t("advice"))];
}

/** Such as `car → automobile, vehicle; red → crimson`. The more words there are, the fewer terms each shows. */
function describeRelated(related: NonNullable<Results["related"]>): string {
  const words = Object.entries(related);
  const count = Math.ceil(RELATED_TERMS / words.length);
  return words.map(([word, terms]) => `${word} → ${Object.keys(terms).slice(0, count).join(", ")}`).join("; ");
}

export async function loadResults(context: Context, slice: Slice, options: ResultOptions): Promise<Batch> {
  const { state, t } = context;
  const { sections, prefer } = options;
  const results = await search(context, state, { ...slice, sections, prefer: state.language ? undefined : prefer });
  const { total, estimated, hits, correction, missing = [], related, facets } = results;
  // Drawing gets a task of its own, so that a key pressed meanwhile need not wait for both.
  await new Promise((resume) => setTimeout(resume));

  const query = state.query.trim();
  const found = [
    `${estimated ? "≈ " : ""}${t("count", total)}`,
    correction && t("correction", correction.trim()),
    missing.length && t("missing", missing.join(", ")),
    related && t("related", describeRelated(related)),
  ];
  // A hit shows what it was sorted or narrowed by.
  const inUse = [...(sortOf(state)?.slice(0, 1) ?? []), ...state.bounds.map(([name]) => name)];
  const looks = { ...options, fields: [...options.fields, ...inUse], beside: hits };
  return {
    summary: total ? found.filter(Boolean).join(" · ") : t(query ? "empty" : "nothing", query),
    menus: [languageMenu(context), (total > 0 || !query) && sortMenu(context)],
    above: [...showFacets(context, facets), (total > 1 || state.bounds.length > 0) && showRanges(context)],
    items: hits.map((hit, at) => showHit(context, hit, slice.offset + at + 1, correction ?? query, looks)),
    total,
    remedies: total ? undefined : await remediesFor(context),
    outcome: { query, total, correction, missing },
  };
}
