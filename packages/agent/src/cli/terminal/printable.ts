/** Control characters other than tab and line ends, and the marks that reorder the text around them. */
const CONTROLS = /(?![\t\n]|\r\n)[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
/** Everything that is not drawn, or is drawn like a plain space. */
const UNSEEN = /(?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches an escape sequence
const STYLE = /(\u001b\[[\d;]*m)/;

/** Text that cannot command a terminal. The escapes are JSON's, so a line of JSON keeps its value. */
export function printable(text: string): string {
  return text.replace(CONTROLS, toEscapes);
}

/** Like `printable`, but colours and emphasis stay. */
export function printableWithStyles(text: string): string {
  const parts = text.split(STYLE);
  return parts.map((part, index) => (index % 2 === 0 ? printable(part) : part)).join("");
}

/** For what a person is asked to approve: no character of it is hidden. */
export function revealed(text: string): string {
  return text.replace(UNSEEN, toEscapes);
}

/** The start of a text, on one line. */
export function excerpt(text: string, length: number): string {
  const line = text
    .slice(0, length * 8)
    .replace(/\s+/g, " ")
    .trim();
  const isWhole = line.length <= length && text.length <= length * 8;
  return printable(isWhole ? line : `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`);
}

function toEscapes(character: string): string {
  const units = character.split("");
  return units.map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");
}
