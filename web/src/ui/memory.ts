// Keeps a box's search while its reader is on another page, so that Back returns to it.
// It is in the tab's session storage, since `history.state` belongs to the site's own router.
import type { Position, State } from "./state.js";

export interface Memory {
  state: State;
  position: Position;
}

let isReturning =
  (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming)?.type === "back_forward";
// A site's router may only then put a box on the page.
addEventListener("popstate", () => {
  isReturning = true;
});

/** For this box on this entry of the history. Not every browser tells two entries with one address apart. */
function keyOf(box: Element): string {
  const entry = (globalThis as { navigation?: { currentEntry: { key: string } | null } }).navigation?.currentEntry?.key;
  return `findling ${[...document.querySelectorAll(box.localName)].indexOf(box)} ${entry} ${location.href}`;
}

export function remember(box: Element, memory: Memory): void {
  try {
    sessionStorage.setItem(keyOf(box), JSON.stringify(memory));
  } catch {
    // The reader blocks storage, and so goes without.
  }
}

/** Gives a memory once, and only to a reader who has come by Back or Forward. */
export function recall(box: Element, isFromCache = false): Memory | undefined {
  try {
    const key = keyOf(box);
    const text = (isReturning || isFromCache) && sessionStorage.getItem(key);
    if (!text) return undefined;
    sessionStorage.removeItem(key);
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
