import { styleText } from "node:util";
import type { EditorTheme, MarkdownTheme } from "@earendil-works/pi-tui";

type Paint = (text: string) => string;

export function paint(format: Parameters<typeof styleText>[0]): Paint {
  return (text) => (process.stdout.hasColors() ? styleText(format, text, { validateStream: false }) : text);
}

const [dim, bold, cyan] = [paint("dim"), paint("bold"), paint("cyan")];

export const EDITOR_THEME: EditorTheme = {
  borderColor: dim,
  selectList: { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim },
};

export const MARKDOWN_THEME: MarkdownTheme = {
  heading: bold,
  link: cyan,
  linkUrl: dim,
  // A link's text could hide where it leads, so the address is spelled out and nothing is clickable.
  resolveLink: () => undefined,
  code: cyan,
  codeBlock: (text) => text,
  codeBlockBorder: dim,
  quote: paint("italic"),
  quoteBorder: dim,
  hr: dim,
  listBullet: dim,
  bold,
  italic: paint("italic"),
  strikethrough: paint("strikethrough"),
  underline: paint("underline"),
};
