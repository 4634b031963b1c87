import { stripVTControlCharacters } from "node:util";
import { type Container, Markdown, Text, type TUI } from "@earendil-works/pi-tui";
import { printable } from "./printable.js";
import type { ReplyView } from "./reply-view.js";
import { MARKDOWN_THEME, paint } from "./theme.js";

/** How much of a running tool's output stays in view. */
const TAIL = { lines: 10, characters: 2000 };

/** Draws replies as Markdown. What is retried or replaced is redrawn in place. */
export function markdownView(shown: Container, tui: TUI): ReplyView {
  const tails = new Map<string, { view: Text; text: string }>();
  let reply: Markdown | undefined;
  let source = "";

  function draw(text: string): void {
    source = text;
    if (!reply) {
      reply = new Markdown("", 0, 0, MARKDOWN_THEME, undefined, { renderLatex: false });
      shown.addChild(reply);
    }
    reply.setText(printable(text.replaceAll("\r", "")));
    tui.requestRender();
  }

  function settle(text: string): void {
    draw(text);
    reply = undefined;
    source = "";
  }

  return {
    append: (text) => draw(source + text),
    settle,
    discard: () => settle(""),
    progress(toolUseId, more) {
      const tail = tails.get(toolUseId) ?? { view: new Text("", 2, 0), text: "" };
      if (!tails.has(toolUseId)) shown.addChild(tail.view);
      tails.set(toolUseId, tail);
      tail.text = (tail.text + more).slice(-TAIL.characters);
      const lines = stripVTControlCharacters(tail.text)
        .trimEnd()
        .split(/\r\n?|\n/)
        .slice(-TAIL.lines);
      tail.view.setText(paint("dim")(printable(lines.join("\n"))));
      tui.requestRender();
    },
  };
}
