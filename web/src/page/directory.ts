// The directory, level by level, and the menu that limits a search to one of its categories.
import type { Index, Listing } from "../types.js";
import { type Child, h, icon, isPlainClick, safeUrl } from "../ui/dom.js";
import { line, pathOf, row } from "../ui/hit.js";
import type { Translate } from "../ui/labels.js";
import { type Choice, menu } from "../ui/refinements.js";
import type { Batch, Context, Slice } from "../ui/state.js";
import { addressOf } from "./address.js";
import type { PageWords } from "./labels.js";

type Category = Listing["categories"][number];

const MAX_DEPTH = 32;

const listingOf = (index: Index, path: string): Promise<Listing> => index.browse(path || undefined, { limit: 0 });

/** The one subcategory of a level that has nothing else. Such a level is skipped, as it leaves no choice. */
const onlyChoice = ({ categories, total }: Listing): Category | undefined =>
  categories.length === 1 && !total ? categories[0] : undefined;

/** `path`, or the first level below it that has a choice. */
async function firstChoice(index: Index, path: string): Promise<string> {
  const only = onlyChoice(await listingOf(index, path));
  return only ? firstChoice(index, only.path) : path;
}

/** The categories from the top down to `path`. Only a category's parent knows its title. */
function trailTo(index: Index, path: string): Promise<(Category & { isOnlyChoice: boolean })[]> {
  const names = path ? path.split("/", MAX_DEPTH) : [];
  const find = async (name: string, depth: number) => {
    const own = names.slice(0, depth + 1).join("/");
    const parent = await listingOf(index, names.slice(0, depth).join("/"));
    const found = parent.categories.find((category) => category.path === own) ?? { path: own, title: name, pages: 0 };
    return { ...found, isOnlyChoice: onlyChoice(parent) === found };
  };
  return Promise.all(names.map(find));
}

/** Makes `link` a real link to a level, which a plain click follows without loading the page again. */
function leadTo({ state, change }: Context, category: string, link: HTMLElement): HTMLElement {
  link.setAttribute("href", addressOf({ ...state, category }));
  link.dataset.key = "level";
  link.addEventListener("click", (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    change({ category });
    scrollTo(0, 0);
  });
  return link;
}

export async function loadDirectory(context: Context, slice: Slice, t: Translate<PageWords>): Promise<Batch> {
  const { index, state } = context;
  const shown = await firstChoice(index, state.category);
  const [{ categories, pages, total }, trail] = await Promise.all([
    index.browse(shown || undefined, slice),
    trailTo(index, shown),
  ]);
  const levels = [{ path: "", title: t("directory") }, ...trail];
  const title = levels.pop()?.title;
  const crumbs = levels.flatMap((level, depth) => [
    // A link to a skipped level would only lead back here.
    trail.slice(depth).every(({ isOnlyChoice }) => isOnlyChoice)
      ? h("bdi", {}, level.title)
      : leadTo(context, level.path, h("a", { dir: "auto" }, level.title)),
    h("span", { "aria-hidden": "true" }, "›"),
  ]);
  // It has the key of the links, so focus lands here after one was followed.
  const heading = h("h2", { tabindex: -1, "data-key": "level" }, h("bdi", {}, title));
  const card = ({ path, title, pages }: Category) =>
    leadTo(context, path, row(undefined, icon("folder"), line("title", title), line("path", t("pages", pages))));
  const count = categories.reduce((sum, category) => sum + category.pages, total);
  return {
    summary: t("pages", count),
    heading: h("nav", { "aria-label": t("directory") }, heading, h("div", { class: "crumbs" }, ...crumbs)),
    above: [categories.length > 0 && h("div", { class: "categories" }, ...categories.map(card))],
    items: pages.map(({ url, title }) => {
      const top = h("span", { class: "top" }, line("title", title || pathOf(url)), " ", line("path", pathOf(url)));
      return h("li", {}, row(safeUrl(url)?.href, icon("page"), top));
    }),
    total,
  };
}

/** Offers the way back up from the chosen category, and the level below it. */
export async function categoryMenu({ index, state, change }: Context, t: Translate<PageWords>): Promise<Child> {
  const below = await firstChoice(index, state.category);
  const [trail, { categories: children }] = await Promise.all([
    trailTo(index, state.category),
    listingOf(index, below),
  ]);
  const indented = ({ path, title }: Category): Choice => [path, "\u2003".repeat(path.split("/").length - 1) + title];
  const choices = [...trail, ...children].map(indented);
  if (!choices.length) return;
  return menu(t("category"), [["", t("categories")], ...choices], state.category, (category) => change({ category }));
}
