import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

const SUITE = fileURLToPath(new URL("../index.js", import.meta.url));

/** Runs the whole suite against a host, from within another test. */
export async function assertConforms({ url, token = "" }) {
  // With NODE_TEST_CONTEXT, the child would report to this runner in its binary format.
  const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
  const env = { ...inherited, SATCHEL_URL: url, SATCHEL_TOKEN: token };
  const { error, output } = await new Promise((resolve) => {
    execFile(process.execPath, ["--test-reporter=spec", SUITE], { env }, (error, out, err) =>
      resolve({ error, output: out + err }),
    );
  });
  assert.equal(error, null, output);
}
