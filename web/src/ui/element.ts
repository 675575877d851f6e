// `<findling-search>`: reads its attributes, and ties a panel and a frame to the page around it.
import type * as Results from "../findling-results.js";
import { indexAt, onDemand } from "./bundle.js";
import { isPageDark, onThemeChange } from "./color-scheme.js";
import { fill, h, isPlainClick, styleSheet } from "./dom.js";
import { dialogFrame, type Frame, inlineFrame } from "./frames.js";
import { isComposing, isShortcut, moveFocus } from "./keys.js";
import { LABELS, translator } from "./labels.js";
import { languageAt } from "./language.js";
import { recall, remember } from "./memory.js";
import { Panel } from "./panel.js";
import css from "./styles/element.css";
import type { RenderHit } from "./template.js";

const sheet = styleSheet(css);
const results = onDemand("findling-results.js", (module: typeof Results) => module);

export class FindlingSearch extends HTMLElement {
  static observedAttributes = ["category", "language", "theme"];

  /** Only declared, so that a value which was set before the element was upgraded stays. */
  declare renderHit?: RenderHit;

  readonly #t = translator(
    LABELS,
    () => languageAt(this),
    (name) => this.getAttribute(name === "placeholder" ? name : `label-${name}`),
  );
  readonly #panel = new Panel({
    open: async () => (await Promise.all([indexAt(this.getAttribute("api")).get(), results.get()]))[0],
    t: this.#t,
    arrival: Promise.all([indexAt().arrival, results.arrival]),
    target: this,
    load: async (context, slice) => (await results.get()).load(this, context, slice, this.#t),
    isIdle: ({ query }) => !query.trim(),
    onChange: ({ query }) => {
      // The reader may have looked outside the owner's category for one query.
      if (query === "") this.#panel.state.category = this.getAttribute("category") ?? "";
      this.#frame?.update?.();
    },
    onSelect: (link, event) => isPlainClick(event) && this.#leaveFor(link),
  });
  readonly #root = h("div", {
    class: "root",
    keydown: (event: KeyboardEvent) => this.#onKey(event),
    focusin: () => this.#matchColorScheme(),
  });
  readonly #canvas = h("span", { class: "canvas" });
  #frame?: Frame;
  #connection?: AbortController;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open", delegatesFocus: true });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#root, this.#canvas);
    // The page cannot see that these come from an input, and would take them for its own shortcuts.
    for (const type of ["keydown", "keypress", "keyup"]) shadow.addEventListener(type, (e) => e.stopPropagation());
  }

  connectedCallback(): void {
    this.#frame ??= (this.getAttribute("mode") === "dialog" ? dialogFrame : inlineFrame)(this.#panel, this.#t);
    fill(this.#root, ...this.#frame.nodes);
    this.#panel.relabel();
    this.#matchColorScheme();

    this.#connection = new AbortController();
    const options = { capture: true, signal: this.#connection.signal };
    const leave = (event: Event) => event.composedPath().includes(this) || this.#frame?.leave?.();
    const follow = () => this.#frame?.isOpen() && this.#frame.update?.();
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, leave, options);
    for (const type of ["scroll", "resize"]) addEventListener(type, follow, options);
    addEventListener("keydown", (event) => this.#onPageKey(event), options);
    addEventListener("pagehide", () => this.#frame?.isOpen() && this.#leaveFor(), options);
    addEventListener("pageshow", ({ persisted }) => persisted && this.#return(true), options);
    addEventListener("popstate", () => this.#return(), options);
    onThemeChange(() => this.#matchColorScheme(), options.signal);
    this.#return();
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#frame?.close(true);
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    if (name === "theme") this.#matchColorScheme();
    else this.#panel.show({ ...this.#panel.state, [name]: value ?? "" });
  }

  /** Opens the search, with `query` if one is given. */
  open(query?: string): void {
    this.#frame?.open();
    if (query === undefined) this.#panel.input.select();
    else this.#panel.change({ query });
  }

  close(): void {
    this.#frame?.close();
  }

  #matchColorScheme(): void {
    const theme = this.getAttribute("theme");
    const isDark = theme === "dark" || (theme !== "light" && this.isConnected && isPageDark(this, this.#canvas));
    this.#root.classList.toggle("dark", isDark);
  }

  /** Closes, as a hit on this very page loads nothing that would take the results away. */
  #leaveFor(link?: HTMLAnchorElement): void {
    const { state, output } = this.#panel;
    // A link to the very address that the reader is at adds nothing to the history.
    const isHere = link?.href.replace(/#?:~:.*/, "") === location.href;
    if (!isHere) remember(this, { state, position: output.position(link) });
    this.#frame?.close(true);
  }

  /** After Back or Forward, shows the search as the reader left it. */
  #return(isFromCache = false): void {
    this.#frame?.traverse?.();
    const memory = recall(this, isFromCache);
    if (!memory) return;
    this.#panel.show(memory.state, 0, memory.position);
    this.#frame?.open();
  }

  #onPageKey(event: KeyboardEvent): void {
    if (!isShortcut(event) || this.getAttribute("shortcuts") === "off") return;
    // Themes often hold one box for phones and one for desktops.
    const isLaidOut = this.#root.checkVisibility?.() ?? this.#root.getClientRects().length > 0;
    if (!isLaidOut || getComputedStyle(this).visibility !== "visible") return;
    event.preventDefault();
    event.stopPropagation();
    this.open();
  }

  #onKey(event: KeyboardEvent): void {
    const [panel, frame] = [this.#panel, this.#frame];
    if (isComposing(event) || !frame) return;
    const isInInput = event.target === panel.input;
    if (event.key === "Escape" && frame.isOpen()) {
      event.preventDefault();
      panel.input.focus();
      frame.close();
    } else if (event.key === "Escape" && isInInput) {
      panel.clear();
    } else if (event.key === "Enter" && isInInput) {
      void this.#followFirst();
    } else if (frame.isOpen()) {
      moveFocus(panel, event);
    } else if (event.key === "ArrowDown") {
      frame.open();
    }
  }

  /** Waits for the answer to what is typed now: the rows in view may be those of an earlier query. */
  async #followFirst(): Promise<void> {
    const panel = this.#panel;
    if (!this.#frame?.isOpen()) return this.#frame?.open();
    if (!panel.output.isBusy && !panel.output.rows().length) panel.show(panel.state);
    if ((await panel.answered) && this.#frame.isOpen()) panel.output.rows()[0]?.click();
  }
}
