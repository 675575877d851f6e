// What an owner can make of the box: fields, templates, events, the order of languages, and colours.
import assert from "node:assert/strict";
import { eventually } from "../browsers.js";
import { writeFiles } from "../support.js";
import { boxPage } from "../ui-support.js";
import { cups, hostFor } from "./sites.js";

async function visit(t, reader, page) {
  writeFiles(cups(), { "own.html": page });
  await reader.visit(`${(await hostFor(t, cups())).url}own.html`);
}

export default function scenarios(test) {
  test("a hit shows a thumbnail from its own site only, and the fields that are chosen", async (t, reader) => {
    const head = "<style>findling-search::part(title) { color: rgb(1, 2, 3) }</style>";
    await visit(t, reader, boxPage('fields="image price maker"', { head }));
    await reader.fill("cup");
    await reader.hears("6 results");
    const images = () =>
      reader.run(() =>
        all("img")
          .map(({ src }) => src.replace(location.origin, ""))
          .sort(),
      );
    await eventually(
      images,
      [1, 2, 3, 4, 5].map((number) => `/img/${number}.svg`),
    );
    await eventually(() => reader.run(() => all("img")[0].naturalWidth > 0), true);
    assert.match((await reader.texts(".fields"))[0], /^€\d+\.00 maker: <b>Heron<\/b> $/);
    assert.equal(await reader.run(() => getComputedStyle(all(".title")[0]).color), "rgb(1, 2, 3)");
  });

  test("a template or a function draws a hit, and page text stays text", async (t, reader) => {
    const template = `<template><img data-field="image" alt=""><h3 data-field="title"></h3><i data-field="maker"></i>
      <u data-field="constructor"></u><script data-field="maker"></script></template>`;
    await visit(t, reader, boxPage().replace("</findling-search>", `${template}$&`));
    await reader.fill("cup 2");
    await eventually(() => reader.texts("li:first-child a :is(h3, i, u, b, script)"), ["Cup 2", "<b>Heron</b>"]);
    assert.deepEqual(await reader.texts("li:first-child mark"), ["Cup", "2"]);
    await reader.run(() => {
      root.host.renderHit = (hit) => `${hit.title} by ${hit.meta.maker}`;
    });
    await reader.fill("cup 3");
    await eventually(() => reader.texts("li:first-child a"), ["Cup 3 by <b>Heron</b>"]);
    await reader.press("Enter");
    await eventually(reader.address, /cups\/3\.html/);
  });

  test("the page hears of settled queries, of no results and of the chosen hit", async (t, reader) => {
    const host = await hostFor(t, cups());
    await reader.visit(`${host.url}clock.html`);
    await reader.run(() => {
      window.heard = [];
      for (const name of ["query", "empty", "select"]) {
        document.addEventListener(`findling-${name}`, (event) => {
          heard.push([name, event.detail.query, event.detail.total ?? event.detail.position]);
          event.preventDefault();
        });
      }
    });
    for (const query of ["qqqq", "qqqqzzzz"])
      await reader.fill(query).then(() => reader.hears(`No results for “${query}”`));
    await reader.run(() => advance(2000));
    await reader.fill("cup");
    await reader.hears("6 results");
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await reader.press(key);
    const expected = [
      ["query", "qqqqzzzz", 0],
      ["empty", "qqqqzzzz", 0],
      ["query", "cup", 6],
      ["select", "cup", 2],
    ];
    await eventually(() => reader.run(() => heard), expected);
    assert.equal(await reader.address(), "/clock.html");
    assert.deepEqual(
      host.requests.filter(({ path }) => !/^\/(findling|img|clock|favicon)/.test(path)),
      [],
    );
  });

  test("pages in the language of the box's page come first", async (t, reader) => {
    for (const [attributes, lang, place] of [
      ["", "en-GB", 6],
      ["", "ru", 0],
      ['prefer="none"', "en", 0],
    ]) {
      await visit(t, reader, boxPage(attributes, { lang }));
      await reader.fill("porcelain");
      await eventually(async () => (await reader.titles()).indexOf("Porcelain"), place);
    }
  });

  test("the box follows the page's real background, as it changes", async (t, reader) => {
    const [light, dark] = ["rgb(255, 255, 255)", "rgb(25, 28, 36)"];
    const background = () => reader.run(() => getComputedStyle(all(".field")[0]).backgroundColor);
    for (const [css, expected] of [
      ["", light],
      ["html { color-scheme: dark } body { background: #fafafa }", light],
      ["header { background: #000 }", light],
      ["html { color-scheme: dark }", dark],
      ["main { background: oklch(0.2 0.02 260) }", dark],
      ["body { background: linear-gradient(#000, #123); color: #eee }", dark],
      [".night { background: #111 }", light],
    ]) {
      await visit(t, reader, boxPage("", { head: `<style>${css}</style>` }));
      await eventually(background, expected);
    }
    await reader.run(() => document.body.classList.add("night"));
    await eventually(background, dark);
  });
}
