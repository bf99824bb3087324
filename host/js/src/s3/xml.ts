// As much XML as S3 speaks. Servers have no DOMParser.

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export const element = (name: string, content: string): string => `<${name}>${content}</${name}>`;

export const escapeXml = (text: string): string =>
  text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** What is inside each element of that name. None nests in itself. */
export function elements(xml: string, name: string): string[] {
  const found = xml.matchAll(new RegExp(`<${name}(?: [^>]*)?>(.*?)</${name}>`, "gs"));
  return Array.from(found, ([, content = ""]) => content);
}

/** The text of the first; empty if there is none. */
export function textOf(xml: string, name: string): string {
  return (elements(xml, name)[0] ?? "").replace(/&(#?)(\w+);/g, (entity, isNumber, code) =>
    isNumber ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[code] ?? entity),
  );
}
