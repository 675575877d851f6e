// Filters of every shape, against a plain evaluation of the same tree.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { findling, tempFolder, writeFiles } from "./support.js";

let seed = 1;
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const pick = (items) => items[random(items.length)];
const some = (make) => Array.from({ length: 1 + random(2) }, make);

const VALUES = { tag: ["a", "b", "c", "d"], colour: ["red", "green", "blue"] };
const RECORDS = Array.from({ length: 40 }, (_, n) => ({
  url: `/${n}`,
  title: `Tea ${n}`,
  tag: VALUES.tag.filter(() => random(2)),
  colour: [pick(VALUES.colour)],
  price: random(10),
}));

async function openRecords() {
  const folder = tempFolder();
  writeFiles(folder, { "teas.jsonl": RECORDS.map((record) => JSON.stringify(record)).join("\n") });
  findling("build", join(folder, "teas.jsonl"), "--out", join(folder, "findling"));
  return (await import(pathToFileURL(join(folder, "findling/findling.js")))).open();
}

const JOINS = {
  any: (items, test) => items.some(test),
  all: (items, test) => items.every(test),
  none: (items, test) => !items.some(test),
};

/** A random filter, and a function that tells whether a record passes it. */
function randomFilter(depth) {
  const kind = random(depth ? 5 : 3);
  if (kind === 0) {
    const [gte, lt] = [random(10), random(10)];
    const isWithin = ({ price }) => price >= gte && price < lt;
    return random(2) ? [{ price: { gte, lt } }, isWithin] : [{ price: { not: { gte, lt } } }, (it) => !isWithin(it)];
  }
  if (kind < 3) {
    const [name, operator] = [pick(Object.keys(VALUES)), pick(["", "any", "all", "none", "not"])];
    const values = some(() => pick(VALUES[name]));
    const combine = JOINS[operator === "not" ? "none" : operator || "any"];
    const passes = (record) => combine(values, (value) => record[name].includes(value));
    return [{ [name]: operator ? { [operator]: values } : values }, passes];
  }
  const [operator, parts] = [pick([...Object.keys(JOINS), "not"]), some(() => randomFilter(depth - 1))];
  const combine = JOINS[operator] ?? ((items, test) => !items.every(test));
  return [{ [operator]: parts.map(([filter]) => filter) }, (record) => combine(parts, ([, passes]) => passes(record))];
}

test("any, all, not, none and ranges combine as in plain logic", async () => {
  const index = await openRecords();
  for (let round = 0; round < 300; round++) {
    const [filters, passes] = randomFilter(3);
    const { hits } = await index.search("tea", { filters, limit: 100 });
    const expected = RECORDS.filter(passes).map(({ url }) => url);
    assert.deepEqual(hits.map(({ url }) => url).sort(), expected.sort(), JSON.stringify(filters));
  }
});

test("a shape that is not understood is an error", async () => {
  const index = await openRecords();
  for (const [filters, code] of [
    [{ tag: { some: ["a"] } }, "badOption"],
    [{ tag: { any: { colour: "red" } } }, "badOption"],
    [{ price: { gte: { any: 1 } } }, "badOption"],
    [{ any: [{ tag: "a" }, "b"] }, "unknownFilter"],
    [["a"], "badOption"],
    [{ not: { size: "a" } }, "unknownFilter"],
  ]) {
    await assert.rejects(index.search("tea", { filters }), { code }, JSON.stringify(filters));
  }
});
