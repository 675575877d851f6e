// Chromium, Firefox and WebKit behind one small interface, so that a scenario is written once for all three.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import puppeteer from "puppeteer-core";
import { freePort, stop } from "./real-hosts.js";
import { findProgram, tempFolder } from "./support.js";

/** Only to end a test that would wait for ever. */
const GIVE_UP_MS = Number(process.env.GIVE_UP_MS ?? 60_000);
const ASK_AGAIN_MS = 1500;
const WEBDRIVER_KEYS = {
  ArrowDown: "\uE015",
  ArrowUp: "\uE013",
  Enter: "\uE007",
  Escape: "\uE00C",
  Backspace: "\uE003",
};

async function withPuppeteer(options) {
  const browser = await puppeteer.launch(options);
  let page = await browser.newPage();
  return {
    async newTab() {
      const old = page;
      page = await browser.newPage();
      await old.close();
    },
    // Puppeteer misses Firefox's events after a page has come from a service worker or the back/forward cache.
    navigate: (url) => void page.goto(url).catch(() => {}),
    evaluate: (script) => page.evaluate(script),
    press: (key) => page.keyboard.press(key),
    resize: (width, height) => page.setViewport({ width, height }),
    close: () => browser.close(),
  };
}

/** WebKitGTK, which has Safari's engine. It needs a display, and speaks classic WebDriver. */
async function webkit() {
  const display = spawn(findProgram("XVFB", "Xvfb"), ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [[number], port, home] = [await once(display.stdout, "data"), await freePort(), tempFolder()];
  const folders = { HOME: home, XDG_CACHE_HOME: home, XDG_DATA_HOME: home, XDG_RUNTIME_DIR: home };
  const env = {
    PATH: process.env.PATH,
    ...folders,
    DISPLAY: `:${`${number}`.trim()}`,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  };
  const driver = spawn(findProgram("WEBKIT_DRIVER", "WebKitWebDriver"), [`--port=${port}`], { env, stdio: "ignore" });
  let session = "";
  async function send(path, body, method = "POST") {
    const init = { method, body: JSON.stringify(body), signal: AbortSignal.timeout(GIVE_UP_MS) };
    const response = await fetch(`http://127.0.0.1:${port}${session}${path}`, init);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  try {
    await eventually(async () => (await send("/status", undefined, "GET")).ready, true);
    session = `/session/${(await send("/session", { capabilities: { alwaysMatch: { pageLoadStrategy: "eager" } } })).sessionId}`;
  } catch (error) {
    await Promise.all([stop(driver), stop(display)]);
    throw error;
  }
  const navigate = (url) => send("/url", { url });
  return {
    newTab: () => navigate("about:blank"),
    navigate,
    evaluate: (script) => send("/execute/sync", { script: `return ${script}`, args: [] }),
    press(key) {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: WEBDRIVER_KEYS[key] ?? key }));
      return send("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    resize: (width, height) => send("/window/rect", { width, height }),
    async close() {
      await send("", undefined, "DELETE").catch(() => {});
      await stop(driver);
      await stop(display);
    },
  };
}

export const BROWSERS = {
  // Not through Playwright, which turns the back/forward cache off.
  Chromium: () =>
    withPuppeteer({
      executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
      args: ["--no-sandbox", "--disable-quic"],
    }),
  Firefox: () =>
    withPuppeteer({
      browser: "firefox",
      executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
      // Firefox's own services get no name resolved, and so open no connection.
      extraPrefsFirefox: { "network.dns.disabled": true, "network.connectivity-service.enabled": false },
    }),
  WebKit: webkit,
};

/** Waits until `get` gives what is expected: an equal value, or a text that matches. */
export async function eventually(get, expected) {
  const end = Date.now() + GIVE_UP_MS;
  for (;;) {
    // WebKit's driver never answers a script whose page has gone into the back/forward cache meanwhile.
    const asking = (async () => get())().catch((error) => `failed: ${error}`);
    const actual = await Promise.race([asking, delay(ASK_AGAIN_MS, "no answer", { ref: false })]);
    if (expected instanceof RegExp ? expected.test(actual) : isDeepStrictEqual(actual, expected)) return;
    if (Date.now() > end) assert.deepEqual(actual, expected);
    await delay(25);
  }
}

/** In the page, `root` is the box's shadow root or else the document. */
const HELPERS = `const root = document.querySelector("findling-search")?.shadowRoot ?? document;
  const all = (selector) => [...root.querySelectorAll(selector)];`;

/** What a scenario does with a browser. */
export function readerOf(browser) {
  const run = async (action, ...values) => {
    const text = await browser.evaluate(
      `(async () => { ${HELPERS} return JSON.stringify([await (${action})(...${JSON.stringify(values)})]); })()`,
    );
    return JSON.parse(text)[0];
  };
  const texts = (selector) => run((selector) => all(selector).map((element) => element.textContent), selector);
  const reader = {
    ...browser,
    /** Runs a function in the page, with `root` and `all` at hand. */
    run,
    texts,
    titles: () => texts("li .title"),
    async type(text) {
      for (const key of text) await browser.press(key);
    },
    /** The page itself tells when it is there, as a driver may say so while the old one still gets its commands. */
    async goto(url) {
      await browser.evaluate("window.isLeft = true");
      await browser.navigate(url);
      await eventually(() => run(() => !window.isLeft && !!location.host && document.readyState === "complete"), true);
    },
    /** Opens a page, and waits for its input. */
    async visit(url) {
      await reader.goto(url);
      await eventually(() => run(() => all("input").length > 0), true);
    },
    /** Sets an input or a menu, by default the query. */
    fill: (value, selector = "input") =>
      run(
        (value, selector) => {
          const [input] = all(selector);
          input.focus();
          input.value = value;
          for (const type of ["input", "change"]) input.dispatchEvent(new Event(type));
        },
        value,
        selector,
      ),
    /** Waits for what is announced when the search is done. */
    hears: (expected) =>
      eventually(
        () => run(() => all('[aria-busy="false"]').length > 0 && all('[role="status"]')[0].textContent),
        expected,
      ),
    /** Clicks the button or link that has this text, once it is there. */
    async click(text) {
      await eventually(async () => (await texts("button, a")).some((own) => own.includes(text)), true);
      await run(
        (text) =>
          void setTimeout(() =>
            all("button, a")
              .find((it) => it.textContent.includes(text))
              .click(),
          ),
        text,
      );
    },
    back: () => run(() => void setTimeout(() => history.back())),
    address: () => run(() => location.pathname + location.search),
    focused: () => run(() => (root.activeElement?.querySelector(".title") ?? root.activeElement)?.textContent),
    isOpen: () => run(() => all(".sheet")[0].getClientRects().length > 0),
  };
  return reader;
}
