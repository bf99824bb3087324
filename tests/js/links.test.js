// The manual's links within the checkout lead to files and headings that exist.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import { ROOT } from "./support/helpers.js";

const inFolder = (folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name));

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "host/js/README.md",
  ...inFolder("docs").filter((path) => path.endsWith(".md")),
  ...inFolder("examples").map((example) => join(example, "README.md")),
].filter((page) => existsSync(join(ROOT, page)));

const parsed = new Map();

/** Parses each page once, since the references have hundreds of links to themselves. */
function tokensOf(path) {
  if (!parsed.has(path)) parsed.set(path, new MarkdownIt().parse(readFileSync(path, "utf8"), {}));
  return parsed.get(path);
}

/** The targets of a page's links and pictures, except those on other sites. */
function linksOf(path) {
  const inline = tokensOf(path).flatMap((token) => token.children ?? []);
  const targets = inline.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []);
  return targets.filter((target) => !URL.canParse(target));
}

/** The anchors that GitHub gives a page's headings. It numbers those that repeat. */
function anchorsOf(path) {
  const tokens = tokensOf(path);
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === "heading_open");
  const anchors = new Set();
  for (const { children } of headings) {
    const text = children.map(({ content }) => content).join("");
    const words = text.toLowerCase().replace(/[^\w -]/g, "");
    const slug = words.replaceAll(" ", "-");
    let anchor = slug;
    for (let count = 1; anchors.has(anchor); count++) anchor = `${slug}-${count}`;
    anchors.add(anchor);
  }
  return anchors;
}

function isBroken(link, page) {
  const [file, anchor] = link.split("#");
  const target = file ? resolve(dirname(page), file) : page;
  if (!existsSync(target)) return true;
  return anchor !== undefined && !anchorsOf(target).has(anchor);
}

test("no link of the manual is broken", () => {
  const broken = PAGES.flatMap((page) => {
    const path = join(ROOT, page);
    const links = linksOf(path).filter((link) => isBroken(link, path));
    return links.map((link) => `${page}: ${link}`);
  });
  assert.deepEqual(broken, []);
});

test("the README links to every page of docs/", () => {
  const linked = linksOf(join(ROOT, "README.md")).map((link) => link.split("#")[0]);
  const unlisted = PAGES.filter((page) => page.startsWith("docs/") && !linked.includes(page));
  assert.deepEqual(unlisted, []);
});
