import assert from "node:assert/strict";
import { test } from "node:test";
import { announced, hasFocus, holdBack, input, search, settled, useShop } from "./ui-support.js";

const shop = useShop();

test("arrows walk the results, typing returns to the input, and Escape closes and then clears", async (t) => {
  const page = await shop.visit(t);
  const { keyboard } = page;
  await page.evaluate(() => document.addEventListener("keydown", () => document.body.append("a shortcut of the page")));
  await keyboard.press("/");
  await keyboard.type("blen");
  await settled(page);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"]) await keyboard.press(key);
  assert.ok(await hasFocus(page.locator("li a").nth(1)));
  await keyboard.type("d");
  assert.equal(await input(page).inputValue(), "blend");
  await keyboard.press("Escape");
  await settled(page);
  assert.equal(await page.locator(".output").isVisible(), false);
  await keyboard.press("ArrowDown");
  assert.ok(await page.locator(".output").isVisible());
  for (const key of ["Escape", "Escape"]) await keyboard.press(key);
  assert.equal(await input(page).inputValue(), "");
  assert.equal(await page.getByText("a shortcut of the page").count(), 0);
});

test("the drop-down closes when the reader turns elsewhere, where a slash is a slash", async (t) => {
  const page = await shop.visit(t);
  await search(page, "samovar");
  await page.getByLabel("Comment").focus();
  assert.equal(await page.locator(".output").isVisible(), false);
  await page.keyboard.press("/");
  assert.equal(await page.getByLabel("Comment").inputValue(), "/");
  await input(page).click();
  assert.ok(await page.locator(".output").isVisible());
  await page.mouse.click(600, 700);
  assert.equal(await page.locator(".output").isVisible(), false);
});

test("the dialog opens by its keys and its button, and gives focus back", async (t) => {
  const page = await shop.visit(t, "dialog.html");
  const link = page.getByRole("link", { name: "A link" });
  await link.focus();
  for (const keys of ["/", "Control+k", "Meta+k"]) {
    await page.keyboard.press(keys);
    assert.ok(await hasFocus(input(page)), keys);
    await page.keyboard.type("tea");
    assert.equal(await input(page).inputValue(), "tea");
    await page.keyboard.press("Escape");
    assert.ok(await hasFocus(link), keys);
  }
  await page.getByRole("button", { name: "Search" }).click();
  assert.ok(await page.getByRole("dialog").isVisible());
  await page.mouse.click(5, 5);
  assert.equal(await page.getByRole("dialog").isVisible(), false);
});

test("Enter follows the first hit of what is typed, not of what is still shown", async (t) => {
  const page = await shop.visit(t);
  await search(page, "blend");
  const release = holdBack(shop.host, /data/);
  await input(page).fill("samovar");
  await page.keyboard.press("Enter");
  release();
  await page.waitForURL(/kettles/);
});

test("Enter and Escape belong to the input method while it composes", async (t) => {
  const page = await shop.visit(t, "dialog.html");
  await page.keyboard.press("/");
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "qqzz", selectionStart: 4, selectionEnd: 4 });
  assert.equal(await announced(page), "");
  await ime.send("Input.imeSetComposition", { text: "乌龙", selectionStart: 2, selectionEnd: 2 });
  assert.equal(await announced(page), "1 result");
  for (const key of ["Enter", "Escape"]) await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key });
  await ime.send("Input.insertText", { text: "乌龙" });
  // As Safari sends it: after the composition has ended.
  await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await settled(page);
  assert.ok(await page.getByRole("dialog").isVisible());
  await page.keyboard.press("Enter");
  await page.waitForURL(/zh\/long/);
});
