// Files to try the page with. Satchel writes them here, from Markdown.
import { newSession } from "./satchel.ts";

const SHIPS = [412, 468, 503, 547];

const BARS = SHIPS.map((ships, index) => {
  const [x, height] = [50 + 150 * index, ships / 5];
  return `<rect x="${x}" y="${140 - height}" width="90" height="${height}" rx="4" fill="#2f7f86"/>
    <text x="${x + 45}" y="${132 - height}">${ships}</text>
    <text x="${x + 45}" y="160">Q${index + 1}</text>`;
});

const CHART = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 170" width="640" height="170"
  font-family="sans-serif" font-size="15" text-anchor="middle">${BARS.join("")}</svg>`;

const REPORT = `# Harbour traffic report

The harbour handled **more ships in each quarter** than in the one before. Most of the growth came from the north quay, which opened in April and took the larger container ships that used to wait at anchor.

## Ships by quarter

| Quarter | Ships | Containers | Mean wait in hours |
| --- | --- | --- | --- |
| First | 412 | 38200 | 9.5 |
| Second | 468 | 44900 | 6.1 |
| Third | 503 | 51300 | 4.8 |
| Fourth | 547 | 56750 | 4.2 |

![Ships by quarter, as bars](chart.svg)

## Plans for next year

Three pieces of work should bring the mean wait under three hours:[^1]

- Dredge the channel to sixteen metres.
- Add a second crane to the north quay.
- Take bookings for berths online.

[^1]: The wait runs from dropping anchor to making fast.
`;

const QUAYS = ["North", "South", "Ferry"];
const CARGOES = ["Containers", "Grain", "Timber", "Cars", "Fruit"];

const CALLS = Array.from({ length: 365 }, (_, day) => {
  const date = new Date(Date.UTC(2025, 0, day + 1)).toISOString().slice(0, 10);
  const tonnes = 800 + ((day * 7919) % 9000);
  return `| ${date} | ${QUAYS[day % QUAYS.length]} | ${CARGOES[day % CARGOES.length]} | ${tonnes} |`;
});

const WORKBOOK = `## Quays

| Quay | Length in metres | Cranes |
| --- | --- | --- |
| North | 620 | 1 |
| South | 410 | 3 |
| Ferry | 180 | 0 |

## Calls

| Date | Quay | Cargo | Tonnes |
| --- | --- | --- | --- |
${CALLS.join("\n")}
`;

const SAMPLES = { "harbour.pdf": REPORT, "harbour.docx": REPORT, "harbour.xlsx": WORKBOOK };

export type SampleName = keyof typeof SAMPLES;

export async function makeSample(name: SampleName): Promise<File> {
  const session = newSession();
  try {
    await session.createDocument({ path: "chart.svg", markdown: CHART });
    const { source } = await session.createDocument({ path: name, markdown: SAMPLES[name] });
    return new File([await new Response(source.stream()).blob()], name);
  } finally {
    await session.delete();
  }
}
