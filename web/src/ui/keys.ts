// The keyboard. Focus really moves to the results, so screen readers meet them as plain links.
import type { Panel } from "./panel.js";

/** Safari ends a composition before the key that ends it arrives, and only the code 229 tells. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Ctrl-K or ⌘-K, or a slash that is not being typed into something. */
export function isShortcut(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.altKey || isComposing(event)) return false;
  if (event.ctrlKey || event.metaKey) {
    // On a Russian keyboard the key is there, but gives another letter.
    return !event.shiftKey && (/^[a-z]$/i.test(event.key) ? /k/i.test(event.key) : event.code === "KeyK");
  }
  const target = event.composedPath()[0] as HTMLElement;
  return event.key === "/" && !target.isContentEditable && !target.matches?.("input, textarea, select");
}

/** Whether a key would change the text of an input. Ctrl-Alt is how Windows reports AltGr. */
function isTyping({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return (
    /^(.|Backspace|Delete|Dead|Process)$/u.test(key) && (!(ctrlKey || metaKey) || altKey || /^(v|Backspace)$/.test(key))
  );
}

/** The arrows move between the input, the rows and the buttons under them. Typing there goes on in the input. */
export function moveFocus(panel: Panel, event: KeyboardEvent): void {
  const stops = [panel.input, ...panel.output.stops()];
  const target = event.target as HTMLElement;
  if (target.matches("select, .bound")) return;
  const at = Math.max(stops.indexOf(target), 0);
  if (/^Arrow(Down|Up)$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    const next = stops.at((at + (event.key === "ArrowDown" ? 1 : -1)) % stops.length);
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  } else if (at > 0 && isTyping(event) && !(event.key === " " && target.matches("button"))) {
    panel.input.focus();
    // Some browsers put the cursor at the start, or select the text.
    panel.input.setSelectionRange(panel.input.value.length, panel.input.value.length);
  }
}
