// Chromium, and the checks that hold for every screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { Project } from "./project.js";

/** @import { Page } from "playwright-core" */

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/**
 * Runs a test with a new project and a new tab. An error in a script fails it, and so does anything
 * that the page's policy had to block, or a request to another server.
 * @param {string} name
 * @param {(page: Page, project: Project) => Promise<void>} body
 */
export function pageTest(name, body) {
  test(name, async () => {
    const project = new Project();
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) {
        faults.push(message.text());
      }
    });
    page.on("request", (request) => {
      if (new URL(request.url()).hostname !== "127.0.0.1") {
        faults.push(request.url());
      }
    });
    try {
      await body(page, project);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
      await project.remove();
    }
  });
}

/**
 * Goes to another screen of the page that is open.
 * @param {Page} page
 * @param {string} screen
 */
export function visit(page, screen) {
  return page.goto(new URL(screen, page.url()).href);
}

/**
 * @param {Pick<Page, "getByRole">} within
 * @param {string} name
 */
export function press(within, name) {
  return within.getByRole("button", { name, exact: true }).first().click();
}

/**
 * @param {Pick<Page, "locator">} within
 * @param {string} name
 */
export function unfold(within, name) {
  return within.locator(`summary:text-is("${name}")`).first().click();
}

/**
 * Holds what is on screen to axe's rules and to the window's width: light on a desktop, and dark on
 * a phone.
 * @param {Page} page
 * @param {string} name
 */
export async function audit(page, name) {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of /** @type {const} */ ([
    ["dark", 375],
    ["light", 1280],
  ])) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    if (process.env.SCREENSHOTS) {
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png`,
        fullPage: true,
        caret: "initial",
      });
    }
    /** @type {axe.AxeResults} */
    const { violations } = await page.evaluate(
      "axe.run({ preload: false, resultTypes: ['violations'] })",
    );
    const found = violations.map(
      ({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`,
    );
    assert.deepEqual(found, [], `${name}, ${colorScheme}`);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(overflow <= 0, `${name} is ${overflow} pixels too wide at ${width}`);
  }
}
