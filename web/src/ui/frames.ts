// The two ways in which the element holds its panel. Both use the top layer, where nothing on the page can clip them.
import { button, fill, h, icon } from "./dom.js";
import type { Translate } from "./labels.js";
import type { Panel } from "./panel.js";

const MARGIN = 8;
const MIN_WIDTH = 560;
const MIN_HEIGHT = 240;
/** Where the dialog fills the screen, as in element.css. It then looks like a page, so Back must close it. */
const FULL_SCREEN = "(max-width: 480px), (max-height: 480px), (hover: none) and (pointer: coarse)";

export interface Frame {
  nodes: HTMLElement[];
  /** Puts the cursor in the input. */
  open(): void;
  /** `isLeaving` if the reader is following a hit, and may come back. */
  close(isLeaving?: boolean): void;
  isOpen(): boolean;
  /** Follows a change of the query or of the window. */
  update?(): void;
  /** Closes what should not stay open when the reader turns to the rest of the page. */
  leave?(): void;
  /** Follows a step through the history. */
  traverse?(): void;
}

function keyHints(t: Translate): HTMLElement {
  const hint = (label: string, ...keys: string[]) => h("span", {}, ...keys.map((key) => h("kbd", {}, key)), label);
  const hints = [hint(t("move"), "↓", "↑"), hint(t("open"), "↵"), hint(t("close"), "Esc")];
  return h("div", { class: "hints", "aria-hidden": "true" }, ...hints);
}

function shortcutHint(keys: string): HTMLElement {
  return h("kbd", { class: "shortcut", "aria-hidden": "true" }, keys);
}

/** Puts `popup` under `field`, or above it if there is more room there. */
function place(popup: HTMLElement, field: HTMLElement): void {
  const box = field.getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  const width = Math.min(Math.max(box.width, MIN_WIDTH), clientWidth - 2 * MARGIN);
  const aligned = box.left + box.right > clientWidth ? box.right - width : box.left;
  const left = Math.max(MARGIN, Math.min(aligned, clientWidth - MARGIN - width));
  const below = innerHeight - box.bottom;
  const isAbove = below < MIN_HEIGHT && box.top > below;
  const top = isAbove ? box.top - MARGIN : box.bottom + MARGIN;
  const moveTo = (x: number, y: number) => Object.assign(popup.style, { left: `${x}px`, top: `${y}px` });
  Object.assign(popup.style, {
    width: `${width}px`,
    maxHeight: `min(680px, ${(isAbove ? box.top : below) - 2 * MARGIN}px)`,
    translate: isAbove ? "0 -100%" : "",
  });
  moveTo(left, top);
  // Outside the top layer, an ancestor with a transform or a filter shifts what is fixed.
  const placed = popup.getBoundingClientRect();
  moveTo(2 * left - placed.left, 2 * top - (isAbove ? placed.bottom : placed.top));
}

/** The input stands in the page, and the results drop down from it. */
export function inlineFrame(panel: Panel, t: Translate): Frame {
  const popup = h("div", { class: "sheet" }, panel.output.element, keyHints(t));
  // Safari has popovers from version 17. Before that, the drop-down relies on its z-index.
  const hasPopover = !!popup.togglePopover;
  if (hasPopover) popup.setAttribute("popover", "manual");
  const isOpen = () => popup.classList.contains("open");
  const toggle = (isWanted: boolean) => {
    popup.classList.toggle("open", isWanted);
    if (hasPopover && popup.isConnected) popup.togglePopover(isWanted);
    if (isWanted) place(popup, panel.field);
  };
  const close = () => {
    if (isOpen()) panel.reporter.settle();
    toggle(false);
  };
  const update = () => {
    const hasFocus = panel.field.contains((popup.getRootNode() as ShadowRoot).activeElement);
    toggle(panel.output.element.hasChildNodes() && (isOpen() || hasFocus));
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
  /** Whether the dialog stands for an entry of the history, which must go when it closes. */
  let hasEntry = false;
  const isOnEntry = () => !!history.state?.findlingDialog;
  const open = () => {
    if (!dialog.open) {
      dialog.showModal();
      // With the state of the site's own router, to which this is still the same page.
      if (!isOnEntry() && matchMedia(FULL_SCREEN).matches)
        history.pushState({ ...history.state, findlingDialog: true }, "");
      hasEntry = isOnEntry();
    }
    panel.input.focus();
  };
  const close = (isLeaving = false) => {
    if (dialog.open) panel.reporter.settle();
    dialog.close();
    if (hasEntry && !isLeaving && isOnEntry()) history.back();
    hasEntry = false;
  };
  const traverse = () => hasEntry && !isOnEntry() && close();
  // The dialog's children cover all of it, so only its backdrop is the target.
  const mousedown = (event: MouseEvent) => event.target === dialog && close();
  // The browser closes it by itself, as for Android's Back button.
  const closed = () => dialog.open || close();
  const dialog = h("dialog", { class: "sheet", "aria-label": t("search"), mousedown, close: closed });
  const top = h("div", { class: "head" }, panel.field, button({ class: "close", click: () => close() }, t("close")));
  fill(dialog, top, panel.output.element, keyHints(t));

  const keys = /Mac|iP/.test(navigator.platform) ? "⌘ K" : "Ctrl K";
  const attributes = { class: "field trigger", "aria-haspopup": "dialog", click: open };
  const trigger = button(attributes, icon("search"), h("span", { class: "prompt" }, t("search")), shortcutHint(keys));
  return { nodes: [trigger, dialog], open, close, isOpen: () => dialog.open, traverse };
}
