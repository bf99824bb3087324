// Real Chromium.
import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { findProgram } from "./helpers.js";

/** Long enough for the components to compile on a busy machine. */
export const TIMEOUT_MS = 120_000;

/** The machine's own, or else the one that `cargo xtask test` had Playwright install. */
export function launchBrowser() {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath });
}

/** Between a phone and a desktop in width. */
export async function newPage(browser) {
  const page = await browser.newPage({ viewport: { width: 760, height: 600 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  return page;
}

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** Fails if axe finds a barrier on the page as it is now, or if the page scrolls sideways. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const barriers = violations.map(({ help, nodes }) => `${help}: ${nodes[0].html}`);
  assert.deepEqual(barriers, []);
  const { scrollWidth, clientWidth } = await page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    return { scrollWidth, clientWidth };
  });
  assert.equal(scrollWidth, clientWidth, "The page scrolls sideways.");
}
