// What stands in the place of results, or under them.
import { hasCode } from "../errors.js";
import { isStall } from "../network.js";
import { button, type Child, h, icon } from "./dom.js";
import type { Translate } from "./labels.js";

export function notice(symbol: SVGElement, headline: string, ...details: Child[]): HTMLElement {
  return h("div", { class: "notice" }, symbol, h("strong", {}, h("bdi", {}, headline)), ...details);
}

export const paragraph = (text: string): HTMLElement => h("p", { dir: "auto" }, text);

/** A button that the arrow keys stop at. */
export function action(text: string, click: () => void): HTMLElement {
  return button({ class: "action", click }, text);
}

/** The cause of an error in the reader's words. The technical one goes to the console, for the site's owner. */
export function explain(error: unknown, t: Translate): string {
  console.warn("Findling:", error);
  if (hasCode(error, "queryTooLong")) return t("long");
  if (!navigator.onLine) return t("offline");
  return t(isStall(error) ? "timeout" : "unavailable");
}

export function errorNotice(error: unknown, t: Translate, retry: () => void): HTMLElement {
  return notice(icon("warning"), t("error"), paragraph(explain(error, t)), action(t("retry"), retry));
}
