// The controls that narrow and order a search. `data-key` lets focus return to one that was drawn anew.
import type { Results } from "../types.js";
import { button, type Child, h } from "./dom.js";
import { fieldName } from "./fields.js";
import { locale, lookUp } from "./language.js";
import type { Context } from "./state.js";

const FIRST_VALUES = 6;
const FURTHER_VALUES = 50;

export type Choice = [value: string, text: string];

export function menu(label: string, choices: Choice[], chosen: string, choose: (value: string) => void): HTMLElement {
  // A shared link may name what the site no longer has.
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
  const options = all.map(([value, text]) => h("option", { value, selected: value === chosen && "" }, text));
  const select = h(
    "select",
    { part: "menu", "aria-label": label, "data-key": label, change: () => choose(select.value) },
    ...options,
  );
  return select;
}

/** A language's name for itself, which its readers know whatever the page is in. */
export function languageName(code: string): string {
  const tag = locale(code).baseName;
  // `zh-TW` stands for all Traditional Chinese, so it is named by its script and not by its region.
  const named = code.startsWith("zh-") ? `zh-${locale(code).maximize().script}` : tag;
  const name = (tag === code && new Intl.DisplayNames(tag, { type: "language" }).of(named)) || code;
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function languageMenu({ index, state, t, change }: Context): Child {
  if (index.languages.length < 2 && !state.language) return;
  const choices = index.languages.map((code): Choice => [code, languageName(code)]);
  const chosen = lookUp(state.language, index.languages) ?? state.language;
  return menu(t("language"), [["", t("languages")], ...choices], chosen, (language) => change({ language }));
}

export function sortMenu({ index, state, t, change }: Context): Child {
  if (!index.sorts.length && !state.sort) return;
  const choices = index.sorts.flatMap((field) =>
    (["desc", "asc"] as const).map((order): Choice => [`${field}:${order}`, t(order, fieldName(field, t))]),
  );
  return menu(t("sort"), [["", t(state.query.trim() ? "relevance" : "sort")], ...choices], state.sort, (sort) =>
    change({ sort }),
  );
}

function facet({ state, t, change }: Context, name: string, counts: Map<string, number>): Child {
  const chosen = state.filters.filter((filter) => filter[0] === name).map((filter) => filter[1]);
  // A chosen value stays even without results, or it could not be taken back.
  for (const value of chosen) counts.set(value, counts.get(value) ?? 0);
  if (!counts.size) return;

  const chip = ([value, count]: [string, number]) => {
    const others = state.filters.filter((filter) => filter[0] !== name || filter[1] !== value);
    const isChosen = chosen.includes(value);
    const click = () => change({ filters: isChosen ? others : [...others, [name, value]] });
    const attributes = { class: "chip", "aria-pressed": `${isChosen}`, "data-key": `${name}:${value}`, click };
    return button(attributes, h("bdi", {}, value), " ", h("small", {}, `${count}`));
  };
  const chips = (values: [string, number][], shown: number): HTMLElement[] => {
    const rest = values.slice(shown).filter(([value]) => !chosen.includes(value));
    const first = values.filter(([value], place) => place < shown || chosen.includes(value)).map(chip);
    if (!rest.length) return first;
    const click = () => {
      const further = chips(rest, FURTHER_VALUES);
      expand.replaceWith(...further);
      further[0]?.focus();
    };
    const expand = button({ class: "chip", title: t("more"), click }, `+${rest.length}`);
    return [...first, expand];
  };
  const byCount = [...counts].sort((a, b) => b[1] - a[1]);
  const group = { class: "facet", role: "group", "aria-label": fieldName(name, t) };
  return h("div", group, h("span", {}, fieldName(name, t)), ...chips(byCount, FIRST_VALUES));
}

export function showFacets(context: Context, facets: Results["facets"]): Child[] {
  const counts = new Map(Object.entries(facets));
  const names = new Set([...counts.keys(), ...context.state.filters.map(([name]) => name)]);
  return [...names].map((name) => facet(context, name, new Map(Object.entries(counts.get(name) ?? {}))));
}
