// `<findling-search>`: reads its attributes, and ties a panel and a frame to the page around it.
import { openBundle } from "./bundle.js";
import { fill, h, isPlainClick, styleSheet } from "./dom.js";
import { dialogFrame, type Frame, inlineFrame } from "./frames.js";
import { isComposing, isShortcut, moveFocus } from "./keys.js";
import { LABELS, translator } from "./labels.js";
import { Panel } from "./panel.js";
import { loadResults, SECTIONS } from "./results.js";
import css from "./styles/element.css";

const sheet = styleSheet(css);

export class FindlingSearch extends HTMLElement {
  static observedAttributes = ["category", "language"];

  readonly #t = translator(
    LABELS,
    () => this.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang,
    (name) => this.getAttribute(name === "placeholder" ? name : `label-${name}`),
  );
  readonly #panel = new Panel({
    open: openBundle,
    t: this.#t,
    load: (context, offset) => loadResults(context, offset, this.#sections()),
    isIdle: ({ query }) => !query.trim(),
    onChange: () => this.#frame?.update?.(),
  });
  readonly #root = h("div", {
    class: "root",
    keydown: (event: KeyboardEvent) => this.#onKey(event),
    focusin: () => this.#matchColorScheme(),
    click: (event: MouseEvent) => {
      // A hit on this very page loads nothing that would take the results away.
      if ((event.target as Element).closest("a[href]") && isPlainClick(event)) this.close();
    },
  });
  #frame?: Frame;
  #connection?: AbortController;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open", delegatesFocus: true });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#root);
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
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    this.#panel.show({ ...this.#panel.state, [name]: value ?? "" });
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

  #sections(): number {
    const given = this.getAttribute("sections") ?? "";
    return /^\d+$/.test(given) ? Number(given) : SECTIONS;
  }

  /** The page's `color-scheme` decides. If it has none, the reader's setting does. */
  #matchColorScheme(): void {
    this.#root.classList.toggle("own-scheme", getComputedStyle(this).colorScheme === "normal");
  }

  #onPageKey(event: KeyboardEvent): void {
    if (!isShortcut(event) || this.getAttribute("shortcuts") === "off") return;
    // Themes often hold one box for phones and one for desktops.
    if (!this.checkVisibility({ visibilityProperty: true })) return;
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
    if (panel.output.ariaBusy !== "true" && !panel.rows().length) panel.show(panel.state);
    if ((await panel.answered) && this.#frame.isOpen()) panel.rows()[0]?.click();
  }
}
