// A pair of inputs for each field of numbers or dates.
import { type Child, h } from "./dom.js";
import { fieldName } from "./fields.js";
import type { Bound, Context } from "./state.js";

/** Of fields that have no bound yet. A catalogue can have dozens. */
const MAX_FIELDS = 4;

interface Drawn {
  element: HTMLElement;
  /** What it was drawn for. */
  key: string;
  inputs: [name: string, operator: Bound[1], input: HTMLInputElement][];
}

/** For each panel. The inputs outlive each answer, as one arrives while the reader is still typing a date. */
const drawn = new WeakMap<Context["change"], Drawn>();

function draw({ index, t, change }: Context, names: string[], key: string): Drawn {
  const inputs: Drawn["inputs"] = [];
  const apply = () => {
    const bounds = inputs.map(
      ([name, operator, input]): Bound => [name, operator, input.validity.valid ? input.value : ""],
    );
    change({ bounds: bounds.filter(([, , value]) => value) });
  };
  const group = (name: string) => {
    const label = fieldName(name, t);
    // The limits leave out a year of which only some digits are typed.
    const kind = index.dates?.includes(name)
      ? { type: "date", min: "1000-01-01", max: "9999-12-31" }
      : { type: "number", step: "any" };
    const input = (operator: Bound[1], word: string) => {
      const element = h("input", {
        ...kind,
        class: "bound",
        placeholder: word,
        "aria-label": `${label}: ${word}`,
        change: apply,
      });
      inputs.push([name, operator, element]);
      return element;
    };
    const parts = [h("span", {}, label), input("gte", t("from")), "–", input("lte", t("to"))];
    return h("div", { class: "facet", role: "group", "aria-label": label }, ...parts);
  };
  return { element: h("div", { class: "ranges" }, ...names.map(group)), key, inputs };
}

export function showRanges(context: Context): Child {
  const { index, state, t, change } = context;
  const all = [...(index.numbers ?? []), ...(index.dates ?? [])];
  const first = [...all.filter((name) => /price|date/i.test(name)), ...all];
  const offered = [...new Set(first)].slice(0, MAX_FIELDS);
  const names = [...new Set([...offered, ...state.bounds.map(([name]) => name)])];
  if (!names.length) return;
  const key = JSON.stringify([names, t("from")]);
  let ranges = drawn.get(change);
  if (ranges?.key !== key) ranges = draw(context, names, key);
  drawn.set(change, ranges);
  for (const [name, operator, input] of ranges.inputs) {
    const value = state.bounds.find((bound) => bound[0] === name && bound[1] === operator)?.[2] ?? "";
    // Only a change of the state is written, so what is half typed stays.
    if (input.dataset.value !== value && input.value !== value && input.validity.valid) input.value = value;
    input.dataset.value = value;
  }
  return ranges.element;
}
