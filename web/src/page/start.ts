// The search page: a panel whose state is the URL. It runs as a module and as a standalone file's script.
import type { Index } from "../types.js";
import { h, styleSheet } from "../ui/dom.js";
import { DEFAULT_FIELDS } from "../ui/fields.js";
import { isComposing, isShortcut, moveFocus } from "../ui/keys.js";
import { LABELS, labelLanguage, type Translate, translator } from "../ui/labels.js";
import { Panel } from "../ui/panel.js";
import { showRanges } from "../ui/range-inputs.js";
import { showFacets, sortMenu } from "../ui/refinements.js";
import { withResultLabels } from "../ui/result-labels.js";
import { loadResults, SECTIONS, search, sortOf } from "../ui/results.js";
import type { Batch, Context, Slice } from "../ui/state.js";
import { categoryMenu, loadDirectory } from "./directory.js";
import { PageHistory } from "./history.js";
import { chooseLanguage, PAGE_LABELS, type PageWords } from "./labels.js";
import css from "./page.css";

export interface PageOptions {
  /** It is called again after it has failed. */
  open: () => Promise<Index>;
  arrival?: Promise<unknown>;
  footer?: (index: Index, t: Translate<PageWords>) => HTMLElement | undefined;
}

let lang = navigator.language;
const t = withResultLabels(translator(LABELS, () => lang));
const tPage = translator(PAGE_LABELS, () => lang);

/** The directory, with the controls that turn it into a list of results. So a shop can be browsed with no query. */
async function loadStart(context: Context, slice: Slice): Promise<Batch> {
  const counting = search(context, context.state, { limit: 0 });
  const [batch, { facets }] = await Promise.all([loadDirectory(context, slice, tPage), counting]);
  const above = [...showFacets(context, facets), showRanges(context), ...(batch.above ?? [])];
  return { ...batch, menus: [sortMenu(context)], above };
}

async function load(context: Context, slice: Slice): Promise<Batch> {
  const { state } = context;
  const hasChoice =
    state.query.trim() || state.filters.length || state.bounds.length || state.language || sortOf(state);
  if (!hasChoice) return loadStart(context, slice);
  const options = { sections: SECTIONS, fields: DEFAULT_FIELDS, prefer: lang };
  const [batch, menu] = await Promise.all([loadResults(context, slice, options), categoryMenu(context, tPage)]);
  return { ...batch, menus: [menu, ...(batch.menus ?? [])] };
}

/** Builds the page at the end of `document.body`. */
export function start({ open, arrival, footer }: PageOptions): void {
  // The builder writes the language of most pages there.
  const mainLanguage = document.documentElement.lang;
  const heading = h("h1");
  const panel = new Panel({
    t,
    load: (context, slice) => load({ ...context, t }, slice),
    arrival,
    target: document,
    open: async () => {
      const index = await open();
      lang = chooseLanguage(navigator.languages, [mainLanguage, ...index.languages]);
      relabel();
      document.body.append(footer?.(index, tPage) ?? "");
      return index;
    },
    onChange: (changes) => {
      pageHistory.record(changes);
      relabel();
    },
  });
  const pageHistory = new PageHistory(panel);
  const relabel = () => {
    document.documentElement.lang = labelLanguage(lang);
    document.title = [panel.state.query.trim(), t("search")].filter(Boolean).join(" – ");
    heading.textContent = t("search");
    panel.relabel();
  };
  const followHistory = () => {
    void pageHistory.restore();
    relabel();
  };

  addEventListener("popstate", followHistory);
  addEventListener("pageshow", ({ persisted }) => persisted && followHistory());
  addEventListener("keydown", (event) => {
    if (isComposing(event)) return;
    if (isShortcut(event)) {
      event.preventDefault();
      panel.input.focus();
      panel.input.select();
    } else if (event.key === "Enter" && event.target === panel.input) {
      pageHistory.endTyping();
      panel.show(panel.state);
    } else if (event.target !== document.body) {
      moveFocus(panel, event);
    }
  });
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  darkness.onchange = () => document.body.classList.toggle("dark", darkness.matches);
  document.adoptedStyleSheets = [styleSheet(css)];
  document.body.classList.add("root", ...(darkness.matches ? ["dark"] : []));
  document.body.append(h("main", {}, heading, h("div", { role: "search" }, panel.field), panel.output.element));
  followHistory();
  panel.input.focus();
}
