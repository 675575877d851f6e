// Runs every scenario in one browser.
import { after, before, test } from "node:test";
import { BROWSERS, readerOf } from "../browsers.js";
import hosts from "./hosts.js";
import offline from "./offline.js";
import owners from "./owners.js";
import readers from "./readers.js";

export function runScenarios(name) {
  let reader;
  before(async () => {
    reader = readerOf(await BROWSERS[name]());
  });
  after(() => reader?.close());
  const inBrowser = (title, scenario) =>
    test(`${name}: ${title}`, async (t) => {
      await reader.newTab();
      await reader.resize(1000, 800);
      await scenario(t, reader);
    });
  for (const scenarios of [hosts, offline, readers, owners]) scenarios(inBrowser);
}
