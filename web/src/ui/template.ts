// Draws a hit by the owner's `<template>` or function. What comes from a page only ever becomes text.
import type { Hit } from "../types.js";
import { type Child, fill } from "./dom.js";
import { fieldOf, formatted, imageUrl } from "./fields.js";
import type { TranslateResults } from "./result-labels.js";

/** The parts of a hit as the box would show them, with the query marked. */
export type HitParts = Record<"title" | "excerpt" | "section" | "path", DocumentFragment>;
/** Nothing leaves the hit as the box draws it. */
export type RenderHit = (hit: Hit, parts: HitParts) => Child;

/** Each element with `data-field` gets that part or field of the hit. If the hit has none, the element is removed. */
export function fromTemplate(template: HTMLTemplateElement, t: TranslateResults): RenderHit {
  return (hit, parts) => {
    const content = document.importNode(template.content, true);
    for (const slot of content.querySelectorAll<HTMLElement>("[data-field]")) {
      const name = slot.dataset.field as keyof HitParts;
      const src = slot.matches("img") && imageUrl(hit, name);
      const value = Object.hasOwn(parts, name)
        ? parts[name].cloneNode(true)
        : (formatted(hit, name, t) ?? fieldOf(hit, name));
      const isEmpty = !(typeof value === "string" ? value : value.textContent);
      if (src) slot.setAttribute("src", src);
      // In a script or a style sheet, text would be code.
      else if (isEmpty || slot.matches("img, script, style")) slot.remove();
      else fill(slot, value);
    }
    return content;
  };
}
