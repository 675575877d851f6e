// Draws the parts of the owner's page.
import type { Hit } from "../types.js";
import { type Child, fill, h, safeUrl } from "../ui/dom.js";
import { readExcerpt, showMarked } from "../ui/excerpt.js";
import * as server from "./server.js";

const MEANINGS: Record<string, string> = {
  cosine: "how well the page's words match the query",
  bm25: "how well the page's words match the query",
  prior: "from the links to the page",
  pagerank: "the page's PageRank, from which the prior comes",
  boost: "from a [[pages]] rule",
  coverage: "below 1 if the page lacks some of the query",
  exactTitle: "above 1 if the title is close to the query",
  exactHeading: "above 1 if a heading is close to the query",
  proximity: "above 1 if the words stand as in the query",
  partial: "below 1 to stay behind the pages with all the words",
};

export const problem = (error: unknown): HTMLElement => h("p", { class: "error" }, (error as Error).message);

/** The names of the pages that the owner has unfolded. They stay so through a new build. */
const unfolded = new Set<string>();

/** A fold that tells what the build made of a page. */
function pageFold(name: string, label: string): HTMLElement {
  const body = h("div", { class: "parts" });
  const show = ({ heading, lines }: server.Part) =>
    h("div", {}, heading && h("p", { class: "place" }, heading), ...lines.map((line) => h("p", {}, line)));
  const toggle = async () => {
    if (!fold.open) return void unfolded.delete(name);
    unfolded.add(name);
    fill(
      body,
      ...(await server.page(name).then(
        (parts) => parts.map(show),
        (error) => [problem(error)],
      )),
    );
  };
  const fold = h("details", { open: unfolded.has(name) && "", toggle }, h("summary", {}, label), body);
  return fold;
}

function factor([name, value]: [string, number]): Child {
  const effect = name === "boost" ? "steered" : value === 1 ? "neutral" : undefined;
  const shown = `${Number(value.toPrecision(3))}`;
  return name !== "pinned" && h("div", { class: effect, title: MEANINGS[name] }, h("dt", {}, name), h("dd", {}, shown));
}

export function hit(hit: Hit): HTMLElement {
  const factors = Object.entries({ score: hit.score, ...hit.explain });
  const order = ["score", ...Object.keys(MEANINGS)];
  factors.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  const link = h("a", { href: safeUrl(hit.url)?.href }, hit.title);
  return h(
    "li",
    {},
    h("h3", {}, link, " ", !!hit.explain?.pinned && h("span", { class: "steered" }, "pinned")),
    h("p", { class: "place" }, hit.url),
    h("p", {}, ...showMarked(readExcerpt({ ...hit, section: null }))),
    h("dl", {}, ...factors.map(factor)),
    pageFold(hit.url.split("#")[0] as string, "What was indexed"),
  );
}

export function summary({ total, estimated, correction, missing }: server.Answer): string {
  const count = `${estimated ? "About " : ""}${total.toLocaleString("en")} result${total === 1 ? "" : "s"}`;
  const lacking = missing.length ? `. No page has: ${missing.join(", ")}` : "";
  return `${count}${correction ? ` for “${correction}”` : ""}${lacking}`;
}

export function reason({ reason, count, names }: server.LeftOut): HTMLElement {
  const more = count - names.length;
  return h(
    "section",
    {},
    h("h3", {}, `${reason.charAt(0).toUpperCase()}${reason.slice(1)} `, h("span", { class: "count" }, `${count}`)),
    h("div", { class: "names" }, ...names.map((name) => pageFold(name, name))),
    more > 0 && h("p", { class: "place" }, `and ${more.toLocaleString("en")} more`),
  );
}
