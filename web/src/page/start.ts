// The search page: a panel whose state is the URL. It runs as a module and as a standalone file's script.
import type { Index } from "../types.js";
import { h, styleSheet } from "../ui/dom.js";
import { isComposing, isShortcut, moveFocus } from "../ui/keys.js";
import { LABELS, labelLanguage, translator } from "../ui/labels.js";
import { PAUSE_MS, Panel } from "../ui/panel.js";
import { loadResults, SECTIONS } from "../ui/results.js";
import type { Batch, Context } from "../ui/state.js";
import { addressOf, readAddress } from "./address.js";
import { categoryMenu, loadDirectory } from "./directory.js";
import { chooseLanguage, PAGE_LABELS } from "./labels.js";
import css from "./page.css";

let lang = navigator.language;
const t = translator(LABELS, () => lang);
const tPage = translator(PAGE_LABELS, () => lang);

async function load(context: Context, offset: number): Promise<Batch> {
  const { query, filters } = context.state;
  if (!query.trim() && !filters.length) return loadDirectory(context, offset, tPage);
  const [batch, menu] = await Promise.all([loadResults(context, offset, SECTIONS), categoryMenu(context, tPage)]);
  return { ...batch, menus: [menu, ...(batch.menus ?? [])] };
}

/** Builds the page at the end of `document.body`. `open` is called again after it has failed. */
export function start(open: () => Promise<Index>): void {
  /** A run of typing is one step of the history. */
  let isTyping = false;
  let pending: number | undefined;
  const heading = h("h1");
  const panel = new Panel({
    t,
    load,
    open: async () => {
      const index = await open();
      lang = chooseLanguage(navigator.languages, index.languages);
      relabel();
      return index;
    },
    onChange: (changes) => {
      const address = addressOf(panel.state);
      // Not on each repeat of a held key: Safari throws when the history is written too often.
      clearTimeout(pending);
      if (isTyping && changes.query) pending = setTimeout(() => history.replaceState(null, "", address), PAUSE_MS);
      else if (address !== location.href) history.pushState(null, "", address);
      isTyping = Boolean(changes.query);
      relabel();
    },
  });
  const relabel = () => {
    document.documentElement.lang = labelLanguage(lang);
    document.title = [panel.state.query.trim(), t("search")].filter(Boolean).join(" – ");
    heading.textContent = t("search");
    panel.relabel();
  };
  const followAddress = () => {
    clearTimeout(pending);
    isTyping = false;
    panel.show(readAddress(location.search));
    relabel();
  };

  addEventListener("popstate", followAddress);
  addEventListener("keydown", (event) => {
    if (isComposing(event)) return;
    if (isShortcut(event)) {
      event.preventDefault();
      panel.input.focus();
      panel.input.select();
    } else if (event.key === "Enter" && event.target === panel.input) {
      isTyping = false;
      panel.show(panel.state);
    } else if (event.target !== document.body) {
      moveFocus(panel, event);
    }
  });
  document.adoptedStyleSheets = [styleSheet(css)];
  document.body.classList.add("root");
  document.body.append(h("main", {}, heading, h("div", { role: "search" }, panel.field), panel.output));
  followAddress();
  panel.input.focus();
}
