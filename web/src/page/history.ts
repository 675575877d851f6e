// Keeps the page's state in the URL, and the reader's place in the list in the history's entry.
import { PAUSE_MS, type Panel } from "../ui/panel.js";
import type { Position, State } from "../ui/state.js";
import { addressOf, readAddress } from "./address.js";

/** Safari throws when the history is written too often, as it would be for each step of scrolling. */
const SCROLL_PAUSE_MS = 400;

type Entry = { position: Position; scrollY: number } | null;

export class PageHistory {
  readonly #panel: Panel;
  /** A run of typing and erasing is one step of the history. */
  #isTyping = false;
  #unwrittenAddress?: string;
  #timer?: number;

  constructor(panel: Panel) {
    this.#panel = panel;
    // The browser would restore it before the list is there.
    history.scrollRestoration = "manual";
    let scrolling: number | undefined;
    addEventListener("scroll", () => {
      clearTimeout(scrolling);
      scrolling = setTimeout(() => this.#savePosition(), SCROLL_PAUSE_MS);
    });
    // Before a link or a control has done its work.
    addEventListener("click", (event) => this.#savePosition((event.target as Element).closest("a") ?? undefined), true);
    addEventListener("beforeunload", () => this.#savePosition());
  }

  /** Shows what the history's entry stands for. */
  async restore(): Promise<void> {
    clearTimeout(this.#timer);
    this.#unwrittenAddress = undefined;
    this.#isTyping = false;
    const entry: Entry = history.state;
    this.#panel.show(readAddress(location.search), 0, entry?.position);
    if (await this.#panel.answered) scrollTo(0, entry?.scrollY ?? 0);
  }

  record(changes: Partial<State>): void {
    const address = addressOf(this.#panel.state);
    const isTyping = Object.keys(changes).join() === "query";
    if (this.#isTyping && isTyping) {
      // Not on each repeat of a held key.
      clearTimeout(this.#timer);
      this.#unwrittenAddress = address;
      this.#timer = setTimeout(() => this.#writeAddress(), PAUSE_MS);
      return;
    }
    this.#writeAddress();
    if (address === location.href) return;
    history.pushState(null, "", address);
    this.#isTyping = isTyping;
  }

  /** What is typed next is another step. */
  endTyping(): void {
    this.#writeAddress();
    this.#isTyping = false;
  }

  #writeAddress(): void {
    if (this.#unwrittenAddress) history.replaceState(null, "", this.#unwrittenAddress);
    this.#unwrittenAddress = undefined;
  }

  #savePosition(link?: Element): void {
    const { output } = this.#panel;
    this.#writeAddress();
    if (output.isBusy || !output.rows().length) return;
    const position = output.position(link);
    // Safari does not focus a link that is clicked, so the row that was noted at the click must stay.
    const earlier: Entry = history.state;
    if (position.row < 0 && earlier) position.row = earlier.position?.row ?? -1;
    history.replaceState({ position, scrollY } satisfies Entry, "");
  }
}
