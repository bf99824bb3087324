// A long workbook, document and deck.

import { pngOf } from "../../tests/js/support/fixtures.js";
import { capital } from "../layout/words.js";
import { pixels, whole } from "./bytes.js";
import { excelDay, HEADS } from "./text.js";
import { zip } from "./zip.js";

const OPEN_XML = "http://schemas.openxmlformats.org";
const LINKS = `${OPEN_XML}/officeDocument/2006/relationships`;
const SHEET = `xmlns="${OPEN_XML}/spreadsheetml/2006/main" xmlns:r="${LINKS}"`;
const WORD = `xmlns:w="${OPEN_XML}/wordprocessingml/2006/main"`;
const SLIDES = `xmlns:p="${OPEN_XML}/presentationml/2006/main" xmlns:a="${OPEN_XML}/drawingml/2006/main" xmlns:r="${LINKS}"`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

const each = (items, write) => items.map(write).join("");
const xml = (root, spaces, inner) => `${DECLARATION}<${root} ${spaces}>${inner}</${root}>`;

function* longXml(root, spaces, parts) {
  yield `${DECLARATION}<${root} ${spaces}>`;
  yield* parts;
  yield `</${root}>`;
}

/** The member that links `part` to pairs of a kind and a target, as `rId1` and on. */
function links(part, ...targets) {
  const link = ([kind, target], at) =>
    `<Relationship Id="rId${at + 1}" Type="${LINKS}/${kind}" Target="${target}"/>`;
  const spaces = `xmlns="${OPEN_XML}/package/2006/relationships"`;
  const name = part.replace(/[^/]*$/, (file) => `_rels/${file}.rels`);
  return [name, xml("Relationships", spaces, each(targets, link))];
}

/** The members that open a package, from pairs of a part and its type. The main part is first. */
function opening(family, ...parts) {
  const byEnding = [
    ["rels", "application/vnd.openxmlformats-package.relationships+xml"],
    ["xml", "application/xml"],
    ["png", "image/png"],
  ];
  const prefix = `application/vnd.openxmlformats-officedocument.${family}`;
  const types =
    each(byEnding, ([ending, type]) => `<Default Extension="${ending}" ContentType="${type}"/>`) +
    each(
      parts,
      ([part, type]) => `<Override PartName="/${part}" ContentType="${prefix}.${type}+xml"/>`,
    );
  return [
    ["[Content_Types].xml", xml("Types", `xmlns="${OPEN_XML}/package/2006/content-types"`, types)],
    links("", ["officeDocument", parts[0][0]]),
  ];
}

/** General, a date, money and a percentage. */
const NUMBER_FORMATS = [0, 164, 4, 9];
const STYLE_OF = { Date: ' s="1"', Price: ' s="2"', Discount: ' s="3"' };
const CELL_STYLES = `<numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/></numFmts>
<fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders>
<cellXfs>${each(NUMBER_FORMATS, (id) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`)}</cellXfs>`;

export function workbook(text, count) {
  const strings = new Map();
  function cell(value, column, number) {
    const start = `<c r="${String.fromCharCode(65 + column)}${number}"`;
    if (typeof value === "string") {
      if (!strings.has(value)) strings.set(value, strings.size);
      return `${start} t="s"><v>${strings.get(value)}</v></c>`;
    }
    const stored = value instanceof Date ? excelDay(value) : value;
    return `${start}${STYLE_OF[HEADS[column]] ?? ""}><v>${stored}</v></c>`;
  }
  const row = (values, number) =>
    `<row r="${number}">${each(values, (value, column) => cell(value, column, number))}</row>`;
  function* rows() {
    yield `<dimension ref="A1:J${count + 1}"/><sheetData>${row(HEADS, 1)}`;
    for (const order of text.orders(count)) yield row(order, order[0] + 1);
    yield "</sheetData>";
  }
  function* shared() {
    for (const string of strings.keys()) yield `<si><t>${string}</t></si>`;
  }
  const parts = [
    ["worksheet", "worksheets/sheet1.xml", longXml("worksheet", SHEET, rows())],
    ["styles", "styles.xml", xml("styleSheet", SHEET, CELL_STYLES)],
    ["sharedStrings", "sharedStrings.xml", longXml("sst", SHEET, shared())],
  ];
  const main = "xl/workbook.xml";
  const sheets = '<sheets><sheet name="Orders" sheetId="1" r:id="rId1"/></sheets>';
  const types = parts.map(([kind, name]) => [`xl/${name}`, kind]);
  return zip([
    ...opening("spreadsheetml", [main, "sheet.main"], ...types),
    [main, xml("workbook", SHEET, sheets)],
    links(main, ...parts),
    ...parts.map(([, name, content]) => [`xl/${name}`, content]),
  ]);
}

const WORD_STYLES = `<w:style w:type="paragraph" w:styleId="Normal" w:default="1"><w:name w:val="Normal"/></w:style>
<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:basedOn w:val="Normal"/>
<w:pPr><w:pageBreakBefore/><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/><w:sz w:val="36"/></w:rPr></w:style>`;

const run = (words, face = "") =>
  `<w:r><w:rPr>${face}<w:lang w:val="en-US"/></w:rPr><w:t xml:space="preserve">${words}</w:t></w:r>`;

function wordTable(rows) {
  const cell = (value) =>
    `<w:tc><w:tcPr><w:tcW w:w="2000" w:type="dxa"/></w:tcPr><w:p>${run(value)}</w:p></w:tc>`;
  const row = (values, at) =>
    `<w:tr>${at ? "" : "<w:trPr><w:tblHeader/></w:trPr>"}${each(values, cell)}</w:tr>`;
  const grid = each(rows[0], () => '<w:gridCol w:w="2000"/>');
  return `<w:tbl><w:tblPr/><w:tblGrid>${grid}</w:tblGrid>${each(rows, row)}</w:tbl>`;
}

function* wordPages(text, count) {
  const paragraph = () =>
    `<w:p>${run(`${text.sentences(3)} `)}${run(`${text.title()}.`, "<w:b/>")}${run(` ${text.sentences(2)}`)}</w:p>`;
  yield "<w:body>";
  for (let number = 1; number <= count; number++) {
    yield `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run(`${number}. ${text.title()}`)}</w:p>`;
    yield* text.times(6, 6, paragraph);
    if (number % 2) yield wordTable(text.table(8));
  }
  yield "</w:body>";
}

export function document(text, count) {
  const [main, styles] = ["word/document.xml", "word/styles.xml"];
  const body = longXml("w:document", WORD, wordPages(text, count));
  return zip([
    ...opening("wordprocessingml", [main, "document.main"], [styles, "styles"]),
    links(main, ["styles", "styles.xml"]),
    [styles, xml("w:styles", WORD, WORD_STYLES)],
    // Word writes the sizes first, which a short part can have here too.
    [main, count < 100 ? whole(body) : body],
  ]);
}

const shapes = (inner = "") =>
  `<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>${inner}</p:spTree></p:cSld>`;
const box = (top, height) =>
  `<p:spPr><a:xfrm><a:off x="457200" y="${top}"/><a:ext cx="8229600" cy="${height}"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>`;

function slide(text, number) {
  const placeholder = (id, type, place, lines) =>
    `<p:sp><p:nvSpPr><p:cNvPr id="${id}" name="${type}"/><p:cNvSpPr/><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr>${place}
<p:txBody><a:bodyPr/>${each(lines, (line) => `<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`)}</p:txBody></p:sp>`;
  const title = placeholder(2, "title", box(180_000, 720_000), [`${number}. ${text.title()}`]);
  const picture = `<p:pic><p:nvPicPr><p:cNvPr id="3" name="photo" descr="${text.title()}"/><p:cNvPicPr/><p:nvPr/></p:nvPicPr>
<p:blipFill><a:blip r:embed="rId2"/><a:stretch/></p:blipFill>${box(1_080_000, 3_600_000)}</p:pic>`;
  const points = text.times(3, 3, () => capital(text.words(9)));
  const body = placeholder(4, "body", box(4_860_000, 1_800_000), points);
  return xml("p:sld", SLIDES, shapes(title + picture + body));
}

function photo(text, width, height) {
  const stride = 1 + 3 * width;
  const rows = pixels(text, stride * height);
  // Each row starts with its filter.
  for (let start = 0; start < rows.length; start += stride) rows[start] = 0;
  return pngOf(width, height, rows);
}

function* deckMembers(text, count) {
  const main = "ppt/presentation.xml";
  const [master, layout] = ["slideMaster", "slideLayout"].map((kind) => [
    kind,
    `${kind}s/${kind}1.xml`,
  ]);
  const slides = Array.from({ length: count }, (_, at) => ["slide", `slides/slide${at + 1}.xml`]);
  const beside = ([kind, name]) => [kind, `../${name}`];
  const types = [master, layout, ...slides].map(([kind, name]) => [`ppt/${name}`, kind]);
  const ids = each(slides, (_, at) => `<p:sldId id="${256 + at}" r:id="rId${at + 2}"/>`);
  const contents = `<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>
<p:sldIdLst>${ids}</p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/>`;
  yield* opening("presentationml", [main, "presentation.main"], ...types);
  yield [main, xml("p:presentation", SLIDES, contents)];
  yield links(main, master, ...slides);
  yield [`ppt/${master[1]}`, xml("p:sldMaster", SLIDES, shapes())];
  yield links(`ppt/${master[1]}`, beside(layout));
  yield [`ppt/${layout[1]}`, xml("p:sldLayout", SLIDES, shapes())];
  yield links(`ppt/${layout[1]}`, beside(master));
  for (const [at, [, name]] of slides.entries()) {
    const picture = `media/image${at + 1}.png`;
    yield [`ppt/${name}`, slide(text, at + 1)];
    yield links(`ppt/${name}`, beside(layout), beside(["image", picture]));
    yield [`ppt/${picture}`, photo(text, 800, 417)];
  }
}

export const deck = (text, count) => zip(deckMembers(text, count));
