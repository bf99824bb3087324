// Writes `docs/javascript-api.md` from the npm package's declarations.
import { declarationsOf, entryPoints, mentionedBy, withAllMentioned } from "./declarations.js";

export const UPDATE = "UPDATE_DOCS=1 node --test tests/compat/api-page.test.js";

const INTRODUCTION = `<!-- Generated from the doc comments in host/js/src. Edit those, build the package, then run:
     ${UPDATE} -->

# JavaScript API

Every export of the npm package. Start with [\`convert\`](#convert) for one file, or with [\`createSatchel\`](#createsatchel) and [\`Session\`](#session) for an agent. [JavaScript](javascript.md) shows them in use, and the [reference](reference.md) has the options, tools and limits that all hosts share.`;

/** Functions come first, since a reader starts from what can be called. */
const KINDS = [/^(function|const) /, /^(abstract )?class /, /^(interface|type) /];
const rankOf = ({ head }) => KINDS.findIndex((kind) => kind.test(head));
const inReadingOrder = (a, b) => rankOf(a) - rankOf(b) || a.name.localeCompare(b.name, "en");

/** As GitHub makes it of a heading. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

/** The text of a declaration's doc comment; empty if it has none. */
export function docOf({ comments }) {
  const [, doc = ""] = comments.join("\n").match(/\/\*\*(.*)\*\/\s*$/s) ?? [];
  const lines = doc.split("\n").map((line) => line.replace(/^\s*\*? ?/, ""));
  // A tool's description shows the Markdown of a picture, which must not become a picture here.
  return lines.join("\n").trim().replaceAll("![", "!\\[");
}

/** A section for each entry point, and one for the types that appear only inside signatures. */
function sections() {
  const placed = new Set();
  const isNew = ({ id }) => !placed.has(id);
  const all = entryPoints().map(({ specifier, file, exports }) => {
    const exported = exports.flatMap((name) => declarationsOf(name, file)).sort(inReadingOrder);
    const own = exported.filter(isNew);
    const shared = exported.filter((declaration) => !isNew(declaration));
    for (const { id } of own) placed.add(id);
    return { title: specifier, isEntryPoint: true, own, shared };
  });
  const unexported = withAllMentioned(all.flatMap(({ own }) => own)).filter(isNew);
  return [
    ...all,
    { title: "Types that are not exported", own: unexported.sort(inReadingOrder), shared: [] },
  ];
}

/** Each declaration's heading, by its id. Anchors ignore case, so some names need a suffix. */
function headingsOf(all) {
  const headings = new Map();
  const names = new Set();
  const anchors = new Set();
  for (const { title, own } of all) {
    for (const { id, name, head } of own) {
      if (headings.has(id)) continue;
      const suffix = names.has(name) ? title.split("/").at(-1) : head.split(" ")[0];
      const heading = anchors.has(anchorOf(name)) ? `${name} (${suffix})` : name;
      names.add(name);
      anchors.add(anchorOf(heading));
      headings.set(id, heading);
    }
  }
  return headings;
}

const tidy = (signature) => signature.replaceAll("; }", " }");

function memberLine(member) {
  const doc = docOf(member).replaceAll("\n", " ");
  return `- \`${tidy(member.text)}\`${doc && `<br>${doc}`}`;
}

export function apiPage() {
  const all = sections();
  const headings = headingsOf(all);
  const link = ({ id, name }) => `[\`${name}\`](#${anchorOf(headings.get(id))})`;
  const links = (declarations) => [...new Set(declarations.map(link))].join(", ");
  const describe = (declaration) => {
    const { id, head, members } = declaration;
    const mentioned = links(mentionedBy(declaration));
    return [
      `### ${headings.get(id)}`,
      `\`\`\`ts\n${tidy(head)}\n\`\`\``,
      docOf(declaration).replace(/(?<!\n)\n(?![\n-])/g, " "),
      members.map(memberLine).join("\n"),
      mentioned && `See ${mentioned}.`,
    ];
  };
  const contents = all
    .filter(({ isEntryPoint }) => isEntryPoint)
    .map(({ title, own }) => {
      const values = own.filter(({ head }) => !KINDS.at(-1).test(head));
      return `| [\`${title}\`](#${anchorOf(title)}) | ${links(values)} |`;
    });
  const paragraphs = [
    INTRODUCTION,
    ["| Import from | Functions and classes |", "|---|---|", ...contents].join("\n"),
    ...all.flatMap(({ title, own, shared }) => [
      `## ${title}`,
      shared.length > 0 && `It also exports ${links(shared)}.`,
      ...own.flatMap(describe),
    ]),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
