// The part of a panel that shows answers. It keeps the keyboard's place while its content is replaced.
import { type Child, h } from "./dom.js";
import type { Position } from "./state.js";

export class Output {
  readonly element = h("div", { class: "output" });
  /** To be put outside `element`, because a live region must be there before it speaks. */
  readonly status = h("span", { class: "unseen", role: "status" });
  readonly #input: HTMLElement;

  /** Focus goes to `input` when what had it is gone. */
  constructor(input: HTMLElement) {
    this.#input = input;
  }

  get isBusy(): boolean {
    return this.element.getAttribute("aria-busy") === "true";
  }

  set isBusy(isBusy: boolean) {
    this.element.setAttribute("aria-busy", `${isBusy}`);
  }

  #all(selector: string): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>(selector)];
  }

  get #focused(): Element | null {
    return (this.element.getRootNode() as Document | ShadowRoot).activeElement;
  }

  /** The links to hits, pages and categories. */
  rows(): HTMLElement[] {
    return this.#all(".row[href]");
  }

  /** What the arrow keys move through. */
  stops(): HTMLElement[] {
    return this.#all(".row[href], .action");
  }

  draw(announcement: string, ...children: Child[]): void {
    const [{ element }, focused] = [this, this.#focused];
    const hadFocus = element.contains(focused);
    const nodes = children.filter((child) => child instanceof Node) as Node[];
    // A node that is in both drawings is not touched, so that typing in it goes on undisturbed.
    for (const old of [...element.childNodes]) if (!nodes.includes(old)) old.remove();
    for (const [at, node] of nodes.entries()) {
      if (element.childNodes[at] !== node) element.insertBefore(node, element.childNodes[at] ?? null);
    }
    element.scrollTop = 0;
    this.status.textContent = announcement;
    if (!hadFocus || focused?.isConnected) return;
    const key = focused?.getAttribute("data-key");
    (this.#all("[data-key]").find((it) => it.dataset.key === key) ?? this.#input).focus();
  }

  position(link = this.#focused): Position {
    const row = this.rows().indexOf(link as HTMLElement);
    return { shown: this.#all("ol.list > li").length, row, scrollTop: this.element.scrollTop };
  }

  returnTo({ row, scrollTop }: Position): void {
    this.element.scrollTop = scrollTop;
    this.rows()[row]?.focus({ preventScroll: true });
  }
}
