// Tells whether a page is light or dark, from the colours that it really has.
import { h } from "./dom.js";

/** Any CSS colour as red, green, blue (to 255) and alpha (to 1). */
function channels(color: string): number[] {
  if (color.startsWith("rgb")) return color.match(/[\d.]+/g)?.map(Number) ?? [];
  // For `oklch()` and the like. Only as a fallback, since a browser may refuse to read a canvas.
  const canvas = h("canvas").getContext("2d");
  if (!canvas) return [];
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data].map((value, at) => (at < 3 ? value : value / 255));
}

/** `undefined` for a colour that mostly shows what is behind it. */
function isDark(color: string): boolean | undefined {
  const [red = 0, green = 0, blue = 0, alpha = 1] = channels(color);
  return alpha < 0.5 ? undefined : 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}

const parentOf = (element: Element): Element | undefined =>
  element.parentElement ?? (element.getRootNode() as ShadowRoot).host;

/**
 * By the background of the page's content, so a dark bar with the box in it does not make a light page dark.
 * `canvas` is an element with the system colour `Canvas`, which a page shows where it has no background.
 */
export function isPageDark(box: Element, canvas: Element): boolean {
  const main = document.querySelector("main, [role=main]");
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  for (let element: Element | undefined = main ?? box; element; element = parentOf(element)) {
    if (!main && !element.matches("html, body") && area(element) * 2 <= area(document.body)) continue;
    const { backgroundColor, backgroundImage, color } = getComputedStyle(element);
    // An image cannot be read, but the text on it was chosen to stand out.
    const answer = isDark(backgroundColor) ?? (backgroundImage === "none" ? undefined : !isDark(color));
    if (answer !== undefined) return answer;
  }
  return !!isDark(getComputedStyle(canvas).color);
}

/** Calls `follow` when the page may have changed its theme. */
export function onThemeChange(follow: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(follow);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", follow, { signal });
  addEventListener("load", follow, { signal });
  // A style sheet may load late, and a background may fade to its new colour.
  const options = { signal, capture: true };
  document.addEventListener("load", ({ target }) => target instanceof HTMLLinkElement && follow(), options);
  addEventListener("transitionend", ({ propertyName }) => propertyName.startsWith("background") && follow(), options);
}
