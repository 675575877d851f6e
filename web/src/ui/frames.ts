// The two ways in which the element holds its panel. Both use the top layer, where nothing on the page can clip them.
import { button, fill, h, icon } from "./dom.js";
import type { Translate } from "./labels.js";
import type { Panel } from "./panel.js";

const MARGIN = 8;
const MIN_WIDTH = 560;
const MIN_HEIGHT = 240;

export interface Frame {
  nodes: HTMLElement[];
  /** Puts the cursor in the input. */
  open(): void;
  close(): void;
  isOpen(): boolean;
  /** Follows a change of the query or of the window. */
  update?(): void;
  /** Closes what should not stay open when the reader turns to the rest of the page. */
  leave?(): void;
}

function keyHints(t: Translate): HTMLElement {
  const hint = (label: string, ...keys: string[]) => h("span", {}, ...keys.map((key) => h("kbd", {}, key)), label);
  const hints = [hint(t("move"), "↓", "↑"), hint(t("open"), "↵"), hint(t("close"), "Esc")];
  return h("div", { class: "hints", "aria-hidden": "true" }, ...hints);
}

function shortcutHint(keys: string): HTMLElement {
  return h("kbd", { class: "shortcut", "aria-hidden": "true" }, keys);
}

/** The input stands in the page, and the results drop down from it. */
export function inlineFrame(panel: Panel, t: Translate): Frame {
  const popup = h("div", { class: "sheet", popover: "manual" }, panel.output, keyHints(t));
  const isOpen = () => popup.matches(":popover-open");
  const close = () => popup.togglePopover(false);

  const place = () => {
    const box = panel.field.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const width = Math.min(Math.max(box.width, MIN_WIDTH), clientWidth - 2 * MARGIN);
    const left = box.left + box.right > clientWidth ? box.right - width : box.left;
    const below = innerHeight - box.bottom;
    const isAbove = below < MIN_HEIGHT && box.top > below;
    Object.assign(popup.style, {
      width: `${width}px`,
      left: `${Math.max(MARGIN, Math.min(left, clientWidth - MARGIN - width))}px`,
      top: isAbove ? "auto" : `${box.bottom + MARGIN}px`,
      bottom: isAbove ? `${innerHeight - box.top + MARGIN}px` : "auto",
      maxHeight: `min(680px, ${(isAbove ? box.top : below) - 2 * MARGIN}px)`,
    });
  };
  const update = () => {
    const isWanted = panel.output.hasChildNodes() && (isOpen() || panel.field.matches(":focus-within"));
    if (isWanted) place();
    popup.togglePopover(isWanted);
  };
  panel.field.append(shortcutHint("/"));
  for (const type of ["focus", "click"]) panel.input.addEventListener(type, update);
  const open = () => {
    panel.input.focus();
    update();
  };
  return { nodes: [panel.field, popup], open, close, isOpen, update, leave: close };
}

/** A button stands in the page, and opens a modal dialog. */
export function dialogFrame(panel: Panel, t: Translate): Frame {
  const close = () => dialog.close();
  const open = () => {
    if (!dialog.open) dialog.showModal();
    panel.input.focus();
  };
  // The dialog's children cover all of it, so only its backdrop is the target.
  const mousedown = (event: MouseEvent) => event.target === dialog && close();
  const dialog = h("dialog", { class: "sheet", "aria-label": t("search"), mousedown });
  const top = h("div", { class: "head" }, panel.field, button({ class: "close", click: close }, t("close")));
  fill(dialog, top, panel.output, keyHints(t));

  const keys = /Mac|iP/.test(navigator.platform) ? "⌘ K" : "Ctrl K";
  const attributes = { class: "field", "aria-haspopup": "dialog", click: open };
  const trigger = button(attributes, icon("search"), h("span", { class: "prompt" }, t("search")), shortcutHint(keys));
  return { nodes: [trigger, dialog], open, close, isOpen: () => dialog.open };
}
