import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../js/support/helpers.js";
import { apiPage, docOf, UPDATE } from "./support/api-page.js";
import { declarationsOf, entryPoints } from "./support/declarations.js";

const PAGE = join(ROOT, "docs/javascript-api.md");

test("every export is found, and has a doc comment", () => {
  const lacking = entryPoints().flatMap(({ specifier, file, exports }) =>
    exports
      .filter((name) => !declarationsOf(name, file).some(docOf))
      .map((name) => `${name} of ${specifier}`),
  );
  assert.deepEqual(lacking, []);
});

test("the JavaScript API page says what the declarations say", () => {
  const page = apiPage();
  if (process.env.UPDATE_DOCS) writeFileSync(PAGE, page);
  assert.ok(readFileSync(PAGE, "utf8") === page, `${PAGE} is stale. Run: ${UPDATE}`);
});
