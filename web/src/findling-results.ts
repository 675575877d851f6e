// The entry file of the code that draws a box's results. It comes with the engine, so a reader who never searches
// does not download it.
import { DEFAULT_FIELDS } from "./ui/fields.js";
import type { Translate } from "./ui/labels.js";
import { withResultLabels } from "./ui/result-labels.js";
import { loadResults, SECTIONS } from "./ui/results.js";
import type { Batch, PanelContext, Slice } from "./ui/state.js";
import { fromTemplate, type RenderHit } from "./ui/template.js";

/** Answers as the attributes and the template of `box` say. */
export function load(
  box: Element & { renderHit?: RenderHit },
  context: PanelContext,
  slice: Slice,
  boxLabels: Translate,
): Promise<Batch> {
  const [sections, fields, prefer] = ["sections", "fields", "prefer"].map((name) => box.getAttribute(name));
  const template = box.querySelector("template");
  const t = withResultLabels(boxLabels);
  return loadResults({ ...context, t }, slice, {
    sections: /^\d+$/.test(sections ?? "") ? Number(sections) : SECTIONS,
    fields: fields?.split(fields.includes(",") ? "," : /\s+/).map((name) => name.trim()) ?? DEFAULT_FIELDS,
    prefer: prefer === "none" ? undefined : (prefer ?? t.lang()),
    render: box.renderHit ?? (template ? fromTemplate(template, t) : undefined),
  });
}
