// Shows a hit's fields: its thumbnail, and a line of values such as its date and price.
import type { Hit } from "../types.js";
import { type Child, h, safeUrl } from "./dom.js";
import { locale } from "./language.js";
import type { TranslateResults } from "./result-labels.js";

/** Like `image`, but not one that was only taken from the content. That may be large, and costly on a slow link. */
const DECLARED_IMAGE = "declared image";
export const DEFAULT_FIELDS = [DECLARED_IMAGE, "date", "author", "price"];

/** A field's value. A name such as `constructor` must not find what every object has. */
export function fieldOf({ meta = {} }: Hit, name: string): string {
  return (Object.hasOwn(meta, name) && meta[name]) || "";
}

/** What to call a field: the label `field-NAME` if there is one. */
export function fieldName(name: string, t: TranslateResults): string {
  return t(`field-${name}` as "field-date") || name.replace(/[_.]/g, " ");
}

/** The day as the page wrote it, whatever the reader's time zone is. */
function formatDate(value: string, lang: string): string | undefined {
  const day = new Date(/^\d{4}-\d\d-\d\d(?=$|[T ])/.exec(value)?.[0] ?? Number.NaN);
  return Number.isNaN(+day) ? undefined : day.toLocaleDateString(lang, { dateStyle: "medium", timeZone: "UTC" });
}

function formatPrice(hit: Hit, value: string, lang: string): string | undefined {
  const currency = fieldOf(hit, "currency");
  if (!/^[a-z]{3}$/i.test(currency) || !/^\d+(\.\d+)?$/.test(value)) return undefined;
  return Number(value).toLocaleString(lang, { style: "currency", currency });
}

/** A value in the reader's notation, if it is a date or a sum of money. */
export function formatted(hit: Hit, name: string, t: TranslateResults): string | undefined {
  const [value, lang] = [fieldOf(hit, name), locale(t.lang()).baseName];
  return name === "price" ? formatPrice(hit, value, lang) : formatDate(value, lang);
}

/** `mark` marks the query in a value. */
export function showFields(hit: Hit, names: string[], t: TranslateResults, mark: (text: string) => Child[]): Child {
  const show = (name: string) => {
    const [value, pretty] = [fieldOf(hit, name), formatted(hit, name, t)];
    const isObvious = pretty && (name === "date" || name === "price");
    const shown =
      pretty && name !== "price" ? h("time", { datetime: value }, pretty) : h("bdi", {}, ...mark(pretty ?? value));
    return [
      h("span", { class: "value" }, !isObvious && h("span", { class: "label" }, `${fieldName(name, t)}: `), shown),
      " ",
    ];
  };
  const values = [...new Set(names)].filter((name) => name !== "image" && fieldOf(hit, name)).flatMap(show);
  return values.length > 0 && h("span", { class: "fields" }, ...values);
}

/** The address of an image, if it is on the hit's own site. Any other host would learn what the reader looks for. */
export function imageUrl(hit: Hit, name: string): string | undefined {
  const [page, value] = [safeUrl(hit.url), fieldOf(hit, name)];
  // A list of images is joined by commas.
  const image = page && value && safeUrl(value.split(", ")[0] as string, page);
  if (!image) return undefined;
  const domain = page.host.replace(/^www\./, "");
  const isOwn = image.host === page.host || (!!domain && image.host.endsWith(`.${domain}`));
  const isSafe = image.protocol === page.protocol || image.protocol === "https:";
  return (isOwn || `www.${image.host}` === page.host) && isSafe ? image.href : undefined;
}

export function showThumbnail(hit: Hit, names: string[]): Child {
  const isWanted = names.includes("image") || (names.includes(DECLARED_IMAGE) && !fieldOf(hit, "image_from"));
  const src = isWanted && imageUrl(hit, "image");
  const error = ({ target }: Event) => (target as Element).remove();
  return src && h("img", { class: "thumbnail", loading: "lazy", alt: "", src, error });
}
