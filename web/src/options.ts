// Turns the options of the JS API into what the engine and the server take.

const isObject = (value: unknown): boolean => ({}).toString.call(value) === "[object Object]";

/**
 * Options as the engine takes them: each value as a string, after the keys that lead to it.
 * So `{ filters: { topic: ["a", "b"] } }` gives `["filters", "topic", "a"]` and `["filters", "topic", "b"]`.
 */
export function flatten(value: unknown, keys: string[] = []): string[][] {
  if (value === undefined || value === null) return [];
  if (value instanceof Date) return [[...keys, `${value.toJSON()}`]];
  // An object in a list gets a key of its own, so that its entries stay together.
  if (Array.isArray(value))
    return value.flatMap((item, at) => flatten(item, isObject(item) ? [...keys, `\0${at}`] : keys));
  if (!isObject(value)) return [[...keys, `${value}`]];
  return Object.entries(value).flatMap(([key, item]) => flatten(item, [...keys, key]));
}
