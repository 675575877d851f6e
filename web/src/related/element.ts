// `<findling-related>`: a heading and a list of links. They are ordinary children, so the site's own styles apply.
import { hasCode } from "../errors.js";
import type { Hit } from "../types.js";
import { fill, h, safeUrl } from "../ui/dom.js";
import { readExcerpt } from "../ui/excerpt.js";
import { languageAt } from "../ui/language.js";
import { similar } from "./similar.js";

const HEADINGS: [language: RegExp, text: string][] = [
  [/^ru\b/i, "Похожие страницы"],
  [/^zh[-_](hant|tw|hk|mo)/i, "相關頁面"],
  [/^zh/i, "相关页面"],
];

function draw(element: HTMLElement, hits: Hit[]): void {
  const usual = HEADINGS.find(([language]) => language.test(languageAt(element)))?.[1] ?? "Related pages";
  const heading = element.getAttribute("heading") ?? usual;
  const item = (hit: Hit) =>
    h(
      "li",
      {},
      h("a", { href: safeUrl(hit.url)?.href, dir: "auto" }, hit.title),
      element.hasAttribute("excerpts") && hit.excerpt && h("p", { dir: "auto" }, readExcerpt(hit).text),
    );
  // A crawl that runs the page's scripts must not take these for its text.
  const ignored = { "data-findling-ignore": "" };
  fill(element, ...(hits.length ? [heading && h("h2", ignored, heading), h("ul", ignored, ...hits.map(item))] : []));
}

export function defineElement(): void {
  class FindlingRelated extends HTMLElement {
    static observedAttributes = ["url", "limit", "heading", "excerpts"];
    #updates = 0;

    connectedCallback(): void {
      void this.#update();
    }

    attributeChangedCallback(): void {
      void this.#update();
    }

    async #update(): Promise<void> {
      const update = ++this.#updates;
      // Changes that come together, as when the element is upgraded, make one update.
      await undefined;
      if (update !== this.#updates || !this.isConnected) return;
      const [named, limit] = [this.getAttribute("url"), this.getAttribute("limit")];
      let hits: Hit[] = [];
      try {
        const url = named ? new URL(named, document.baseURI) : location.href;
        hits = await similar(url, limit ? { limit: Number(limit) } : {});
      } catch (error) {
        // A template also serves pages that are not indexed.
        if (!hasCode(error, "unknownPage")) console.error(error);
      }
      if (update === this.#updates) draw(this, hits);
    }
  }
  customElements.define("findling-related", FindlingRelated);
}
