// The owner's page of `findling serve --inspect`. It is never a part of a bundle.
import css from "./inspector/inspector.css";
import * as server from "./inspector/server.js";
import * as views from "./inspector/views.js";
import { button, type Child, fill, h, styleSheet } from "./ui/dom.js";

const POLL_MS = 300;
const HITS_AT_ONCE = 10;

/** A place on the page, and a function that draws it anew. Of several answers under way, only the last is shown. */
function region(draw: () => Promise<Child[]>): [HTMLElement, () => Promise<void>] {
  const element = h("div");
  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    const children = await draw().catch((error) => [views.problem(error)]);
    if (turn === latest) fill(element, ...children);
  };
  return [element, refresh];
}

let limit = HITS_AT_ONCE;
function setLimit(hits: number): void {
  limit = hits;
  history.replaceState(null, "", `?${new URLSearchParams({ q: query.value })}`);
  void refreshHits();
}

const query = h("input", {
  type: "search",
  "aria-label": "Query",
  placeholder: "Type a query",
  value: new URLSearchParams(location.search).get("q") ?? "",
  input: () => setLimit(HITS_AT_ONCE),
});
const [hits, refreshHits] = region(async () => {
  if (!query.value.trim()) return [];
  const answer = await server.search(query.value, limit);
  return [
    h("p", { class: "place" }, views.summary(answer)),
    h("ol", {}, ...answer.results.map(views.hit)),
    answer.total > limit && button({ click: () => setLimit(limit + HITS_AT_ONCE) }, "Show more"),
  ];
});

const name = h("input", {
  type: "search",
  "aria-label": "Name of a page that was left out",
  placeholder: "Narrow by name",
  input: () => refreshLeftOut(),
});
const [leftOut, refreshLeftOut] = region(async () => {
  const groups = await server.leftOut(name.value.trim());
  return groups.length ? groups.map(views.reason) : [h("p", { class: "place" }, "No pages")];
});

const state = h("div", { role: "status" });
let shownBuild = 0;

async function poll(): Promise<void> {
  try {
    const { build, error, pages, warnings } = await server.status();
    if (build !== shownBuild) {
      shownBuild = build;
      fill(
        state,
        h(
          "p",
          { class: "place" },
          `Pages indexed: ${pages.toLocaleString("en")}. This page follows each change to the site and to findling.toml.`,
        ),
        error && h("p", { class: "error" }, `${error}\nBelow is the last build that went well.`),
        warnings.length > 0 &&
          h("ul", { class: "warnings", tabindex: 0 }, ...warnings.map((text) => h("li", {}, text))),
      );
      await Promise.all([refreshHits(), refreshLeftOut()]);
    }
  } catch {
    if (shownBuild) fill(state, h("p", { class: "error" }, "findling serve has stopped."));
    shownBuild = 0;
  }
  setTimeout(poll, POLL_MS);
}

document.adoptedStyleSheets = [styleSheet(css)];
document.body.append(
  h("header", {}, h("h1", {}, "Inspect your search"), state),
  h(
    "main",
    {},
    h("section", {}, h("h2", {}, "Ranking"), query, hits),
    h("section", {}, h("h2", {}, "Left out"), name, leftOut),
  ),
);
query.focus();
void poll();
