// The input and the answers to it. The element and the search page each put these two parts in place.
import type { Index } from "../types.js";
import { button, type Child, fill, h, icon } from "./dom.js";
import type { Translate } from "./labels.js";
import { type Batch, BLANK, type Context, type State } from "./state.js";

/** Keys that come closer together than this make one search. */
export const PAUSE_MS = 50;

export interface PanelOptions {
  open: () => Promise<Index>;
  t: Translate;
  load: (context: Context, offset: number) => Promise<Batch>;
  /** Whether there is nothing to answer. */
  isIdle?: (state: State) => boolean;
  /** The reader has made these changes. */
  onChange: (changes: Partial<State>) => void;
}

export class Panel {
  state = BLANK;
  /** Resolves when the latest state is answered: to true, unless it was replaced or failed. */
  answered = Promise.resolve(false);
  readonly input = h("input", {
    type: "search",
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "search",
    focus: () => this.#open().catch(() => {}),
    input: (event: InputEvent) => this.#type(event.isComposing),
    compositionend: () => this.#type(false),
  });
  readonly #clear = button({ class: "clear", click: () => this.clear() }, icon("clear"));
  /** Outside `output`, because a live region must be there before it speaks. */
  readonly #status = h("span", { class: "unseen", role: "status" });
  readonly field = h("div", { class: "field" }, icon("search"), this.input, this.#clear, this.#status);
  readonly output = h("div", { class: "output" });
  readonly #options: PanelOptions;
  #index?: Promise<Index>;
  #isComposing = false;
  /** Counts requests. Only the answer to the last is shown. */
  #latest = 0;

  constructor(options: PanelOptions) {
    this.#options = options;
    this.relabel();
  }

  relabel(): void {
    const { t } = this.#options;
    this.input.placeholder = t("placeholder");
    this.input.ariaLabel = t("search");
    this.#clear.ariaLabel = t("clear");
  }

  /** Shows a state and then its answer. */
  show(state: State, pause = 0): void {
    this.state = state;
    if (this.input.value !== state.query) this.input.value = state.query;
    if (this.#options.isIdle?.(state)) {
      this.#latest++;
      this.answered = Promise.resolve(false);
      this.#setBusy(false);
      this.#draw("");
      return;
    }
    if (!this.output.firstChild) fill(this.output, h("p", { class: "waiting" }, this.#options.t("loading")));
    this.#ask(0, pause, (batch) => {
      // What an input method shows on the way to a word is not expected to match.
      if (!(this.#isComposing && batch.remedy)) this.#drawBatch(batch);
    });
  }

  change(changes: Partial<State>, pause = 0): void {
    this.show({ ...this.state, ...changes }, pause);
    this.#options.onChange(changes);
  }

  clear(): void {
    this.change({ query: "", filters: [] });
    this.input.focus();
  }

  /** The links that the arrow keys move through. */
  rows(): HTMLElement[] {
    return [...this.output.querySelectorAll<HTMLElement>(".row[href]")];
  }

  #type(isComposing: boolean): void {
    this.#isComposing = isComposing;
    this.change({ query: this.input.value }, PAUSE_MS);
  }

  #open(): Promise<Index> {
    this.#index ??= this.#options.open().catch((error) => {
      this.#index = undefined;
      throw error;
    });
    return this.#index;
  }

  #ask(offset: number, pause: number, draw: (batch: Batch) => void): void {
    const request = ++this.#latest;
    const { t, load } = this.#options;
    const answer = async () => {
      try {
        await new Promise((resume) => setTimeout(resume, pause));
        const index = await this.#open();
        if (request !== this.#latest) return false;
        const batch = await load({ index, state: this.state, t, change: (changes) => this.change(changes) }, offset);
        if (request === this.#latest) draw(batch);
        return request === this.#latest;
      } catch (error) {
        if (request === this.#latest) this.#drawError(error);
        return false;
      } finally {
        if (request === this.#latest) this.#setBusy(false);
      }
    };
    this.#setBusy(true);
    this.answered = answer();
  }

  #setBusy(isBusy: boolean): void {
    this.field.classList.toggle("busy", isBusy);
    this.output.ariaBusy = `${isBusy}`;
  }

  #drawBatch({ heading, summary, menus = [], above = [], items, total, remedy }: Batch): void {
    const list = h("ol", { role: "list" }, ...items);
    const append = (batch: Batch) => {
      list.append(...batch.items);
      batch.items[0]?.querySelector("a")?.focus();
      if (!batch.items.length || list.children.length >= batch.total) more.remove();
    };
    // While another state is being answered, this list is on its way out.
    const click = () => this.output.ariaBusy === "true" || this.#ask(list.children.length, 0, append);
    const more = button({ class: "action more", click }, this.#options.t("more"));
    const bar = h("div", { class: "bar" }, heading, !remedy && h("p", { dir: "auto" }, summary), ...menus);
    const body = remedy ? notice(icon("search"), summary, remedy) : items.length > 0 && list;
    this.#draw(summary, bar, ...above, body, items.length < total && more);
  }

  #drawError(error: unknown): void {
    const { t } = this.#options;
    const cause = h("p", { dir: "auto" }, error instanceof Error ? error.message : `${error}`);
    const retry = button({ class: "action", "data-key": "retry", click: () => this.show(this.state) }, t("retry"));
    this.#draw(t("error"), notice(icon("warning"), t("error"), cause, retry));
  }

  /** Replaces the output without losing the keyboard's place. */
  #draw(announcement: string, ...children: Child[]): void {
    const { activeElement } = this.output.getRootNode() as Document | ShadowRoot;
    const hadFocus = this.output.contains(activeElement);
    const key = activeElement?.getAttribute("data-key");
    fill(this.output, ...children);
    this.output.scrollTop = 0;
    this.#status.textContent = announcement;
    if (!hadFocus) return;
    const same = [...this.output.querySelectorAll<HTMLElement>("[data-key]")].find((it) => it.dataset.key === key);
    (same ?? this.input).focus();
  }
}

function notice(symbol: SVGElement, headline: string, ...details: Child[]): HTMLElement {
  return h("div", { class: "notice" }, symbol, h("strong", {}, h("bdi", {}, headline)), ...details);
}
