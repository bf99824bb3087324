// Lets the OCR engines take turns on each page of `../shared/scans`, and scores what they read.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../tests/js/support/helpers.js";
import { SHARED } from "./install.js";
import { absence } from "./race.js";
import { OCR_ENGINES } from "./tools.js";

const SCANS = join(SHARED, "scans");

/** The peers take no PDF, so all get its picture. */
function pictureOf(path) {
  if (!path.endsWith(".pdf")) return path;
  const folder = scratchFolder();
  execFileSync("pdfimages", ["-png", "-j", path, join(folder, "page")]);
  return join(folder, readdirSync(folder)[0]);
}

/** Of texts that lie in `folder` under the paths of their scans. */
function score(folder) {
  const print = ["sh", "-c", 'cat "$1$2"', "sh", folder, "{}"];
  const args = [join(SCANS, "score.py"), "--stdout", "--", ...print];
  const last = execFileSync("python3", args, { encoding: "utf8" }).trim().split("\n").at(-1);
  const [f1, order] = last.split(/ +/).slice(3);
  return { f1, order };
}

export async function ocr(options) {
  if (!existsSync(SCANS)) return;
  const engines = OCR_ENGINES.filter((engine) => !absence(engine, options));
  const runs = engines.map((engine) => ({ engine, folder: scratchFolder(), samples: [] }));
  for (const { file, language } of JSON.parse(readFileSync(join(SCANS, "cases.json"), "utf8"))) {
    console.error(`  ${file}`);
    const picture = pictureOf(join(SCANS, file));
    for (const { engine, folder, samples } of runs) {
      const { output, failure, ...sample } = await engine.run(picture, {
        language,
        keep: true,
      });
      if (failure) throw new Error(`${engine.name} ${failure} on ${file}. ${sample.reason ?? ""}`);
      const text = join(folder, SCANS, file);
      mkdirSync(dirname(text), { recursive: true });
      writeFileSync(text, output);
      samples.push(sample);
    }
  }
  return runs.map(({ engine, folder, samples }) => ({
    name: engine.name,
    ...score(folder),
    seconds: samples.map(({ seconds }) => seconds),
    memory: Math.max(...samples.map(({ memory }) => memory)),
  }));
}
