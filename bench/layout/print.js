// Has other programs print documents as PDFs without tags.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { launchBrowser } from "../../tests/js/support/browser.js";
import { scratchFolder } from "../../tests/js/support/helpers.js";
import { WORK } from "../install.js";
import { html } from "./html.js";
import { odt } from "./odt.js";
import { tex } from "./tex.js";

const FOLDER = join(WORK, "layout");
const UNTAGGED = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"false"}}';
const run = promisify(execFile);

/** Each turns the files `NAME.ending` in a folder into `NAME.pdf`. */
const PRINTERS = {
  chromium: {
    write: html,
    ending: "html",
    async print(cwd, files) {
      const browser = await launchBrowser();
      try {
        const page = await browser.newPage();
        for (const file of files) {
          await page.goto(`file://${join(cwd, file)}`);
          const path = join(cwd, file.replace(/html$/, "pdf"));
          await page.pdf({ path, preferCSSPageSize: true, printBackground: true, tagged: false });
        }
      } finally {
        await browser.close();
      }
    },
  },
  libreoffice: {
    write: odt,
    ending: "fodt",
    print(cwd, files) {
      const profile = `-env:UserInstallation=file://${cwd}/profile`;
      return run("soffice", [profile, "--headless", "--convert-to", UNTAGGED, ...files], { cwd });
    },
  },
  tex: {
    write: tex,
    ending: "tex",
    async print(cwd, files) {
      for (const file of files) await run("pdflatex", ["-interaction=nonstopmode", file], { cwd });
    },
  },
};

/** Gives each document the `path` of its PDF, which is printed unless it was before. */
export async function print(documents) {
  mkdirSync(FOLDER, { recursive: true });
  const jobs = Object.entries(PRINTERS).map(async ([printer, { write, ending, print }]) => {
    const [folder, names] = [scratchFolder(), []];
    for (const document of documents.filter((it) => it.printer === printer)) {
      const source = write(document);
      const name = `${document.seed}-${createHash("sha256").update(source).digest("hex").slice(0, 8)}`;
      document.path = join(FOLDER, `${name}.pdf`);
      if (existsSync(document.path)) continue;
      writeFileSync(join(folder, `${name}.${ending}`), source);
      names.push(name);
    }
    if (names.length === 0) return;
    await print(
      folder,
      names.map((name) => `${name}.${ending}`),
    );
    for (const name of names)
      copyFileSync(join(folder, `${name}.pdf`), join(FOLDER, `${name}.pdf`));
  });
  await Promise.all(jobs);
}
