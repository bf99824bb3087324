// The estimate of a text's tokens, beside a real tokenizer's count.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createSatchel, memoryStores } from "satchel-wasm";
import { noise } from "../js/support/fixtures.js";
import { ROOT } from "../js/support/helpers.js";

const numbers = [...new Uint32Array(new Uint8Array(noise(12_000)).buffer)];
const rows = (width, write) =>
  numbers.map((number, index) => write(number) + ((index + 1) % width ? "" : "\n")).join("");
const own = (path) => readFileSync(join(ROOT, path), "utf8");
const often = (text) => `${text}\n`.repeat(60);

const TEXTS = {
  "legal prose": own("LICENSE-APACHE"),
  "plain prose": often(
    "We went down to the river after lunch, and the dog ran on ahead of us. It was cold for May.",
  ),
  "business prose": often(
    "Revenue increased during the third quarter, primarily because international customers renewed their agreements earlier than management had expected.",
  ),
  German: often(
    "Der Umsatz stieg im dritten Quartal, weil viele Kunden ihre Verträge früher verlängerten, als die Geschäftsführung erwartet hatte.",
  ),
  French: often(
    "Le chiffre d'affaires a augmenté au troisième trimestre, car de nombreux clients ont renouvelé leur contrat plus tôt que prévu.",
  ),
  Russian: often(
    "Выручка выросла в третьем квартале, потому что многие клиенты продлили договоры раньше, чем ожидало руководство.",
  ),
  "a table of amounts": rows(6, (number) => `| ${(number / 10 ** (number % 7)).toFixed(2)} `),
  "short numbers": rows(8, (number) => `${number % 10_000},`),
  "single digits": rows(30, (number) => `${number % 10} `),
  "a run of digits": numbers.join(""),
  Chinese: often(
    "今年第三季度，公司在华东地区的销售额增长了百分之十二，主要原因是新产品的推出以及客户服务质量的提高。",
  ),
  "literary Chinese": often(
    "傍晚时分，老渔夫撑着小船穿过芦苇荡，远处传来几声犬吠。他把湿漉漉的网晾在桅杆上，蹲在船头抽起了旱烟。",
  ),
  "traditional Chinese": often(
    "管理層認為，未來市場競爭將更加激烈，因此需要繼續加大研發投入，並且改善對客戶的服務。",
  ),
  "rare Chinese characters": rows(40, (number) => String.fromCodePoint(0x4e00 + (number % 20_000))),
  Japanese: often(
    "今年の売上高は前年より十二パーセント増加しました。新しい製品の発売と、お客様へのサービスの改善が主な理由です。",
  ),
  Korean: often(
    "올해 3분기 회사의 매출은 전년보다 증가했습니다. 신제품 출시와 고객 서비스 개선이 주된 이유입니다.",
  ),
  Rust: own("guest/files/model/src/pack/plan.rs"),
  TypeScript: own("host/js/src/runtime/arena.ts"),
  Python: own("tests/scores/words.py"),
  JSON: own("package-lock.json").slice(0, 40_000),
};

const satchel = createSatchel(memoryStores());
after(() => satchel.close());

for (const [kind, text] of Object.entries(TEXTS)) {
  test(`the estimate for ${kind} is 1 to 1.6 times the count`, async (t) => {
    const session = satchel.session("s");
    const { uploadId } = await session.uploads.add(new File([text], "a.txt"));
    const reports = [];
    const { content } = await session.forModel(
      { role: "user", content: [{ type: "upload", uploadId }] },
      { provider: "openai-chat", onReport: (files) => reports.push(...files) },
    );
    const [{ outcome, tokens }] = reports;
    const ratio = tokens / countTokens(content[0].text);
    t.diagnostic(ratio.toFixed(2));
    assert.ok(outcome === "text" && ratio >= 1 && ratio <= 1.6, `${outcome}: ${ratio}`);
  });
}
