// Real Chromium.
import { chromium } from "playwright-core";
import { findProgram } from "./helpers.js";

/** Long enough for the components to compile on a busy machine. */
const TIMEOUT_MS = 120_000;

/** The machine's own, or else the one that `cargo xtask test` had Playwright install. */
export function launchBrowser() {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath });
}

/** Of the size of the manual's screenshots. */
export async function newPage(browser) {
  const page = await browser.newPage({ viewport: { width: 760, height: 600 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  return page;
}
