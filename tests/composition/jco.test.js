import assert from "node:assert/strict";
import { test } from "node:test";
import { pdf, tar } from "../js/support/fixtures.js";
import { load } from "./host.js";

const REPORT = pdf("Sales rose in spring.");
const SUBRIP =
  "1\r\n00:00:01,000 --> 00:00:02,000\r\nHello,\r\n*you*\r\n\r\n2\r\n00:01:05,000 --> 00:01:06,000\r\nBye.\r\n";
const TRANSCRIPT = "- **00:00:01** Hello, \\*you\\*\n- **00:01:05** Bye.\n";

test("satchel.wasm converts under jco, and asks its host only for storage and time", async () => {
  const { imports, convert } = await load("satchel");
  assert.deepEqual(
    imports.filter((name) => !name.startsWith("satchel:files/") || /\/prep/.test(name)),
    [],
  );
  assert.match(convert("report.pdf", REPORT), /^<!-- page 1 -->\s+Sales rose in spring\.\n$/);
  assert.match(convert("film.srt", SUBRIP), /00:00:01,000/);
  assert.throws(() => convert("broken.pdf", "%PDF-1.7 cut off"), { code: "corrupt" });
});

test("with the example in front, subtitles become a transcript and the rest is as before", async () => {
  const { convert } = await load("satchel-subtitles");
  assert.equal(convert("film.srt", SUBRIP), TRANSCRIPT);
  assert.equal(
    convert("talk.vtt", "WEBVTT\n\n00:07.000 --> 00:09.000\nHi.\n"),
    "- **00:07** Hi.\n",
  );
  assert.match(convert("notes.txt", "No subtitles."), /No subtitles\./);
  assert.match(convert("empty.srt", "No cue in here."), /No cue in here\./);
  const archive = convert("all.tar", tar({ "film.srt": SUBRIP, "report.pdf": REPORT }));
  assert.ok(archive.includes(TRANSCRIPT), archive);
  assert.match(archive, /Sales rose in spring/);
});
