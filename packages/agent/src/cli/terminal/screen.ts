import {
  Container,
  Editor,
  isKeyRelease,
  matchesKey,
  ProcessTerminal,
  type SlashCommand,
  Spacer,
  Text,
  TuiMainScreen,
} from "@earendil-works/pi-tui";
import { completion } from "./completion.js";
import { Keyboard } from "./keyboard.js";
import { markdownView } from "./markdown-view.js";
import { excerpt, printable, printableWithStyles } from "./printable.js";
import type { ReplyView } from "./reply-view.js";
import { EDITOR_THEME, paint } from "./theme.js";

/**
 * The conversation, with an editor below it that can be typed in at any time. While it is up, whatever is
 * written to stderr, by us or by a plugin, is drawn above the editor.
 */
export class Screen extends Keyboard {
  readonly isTerminal = true;
  readonly #terminal = new ProcessTerminal();
  readonly #tui = new TuiMainScreen(this.#terminal);
  readonly #shown = new Container();
  readonly #queued = new Text("", 0, 0);
  readonly #editor = new Editor(this.#tui, EDITOR_THEME);
  readonly #writeToStderr = process.stderr.write;

  constructor(commands: readonly SlashCommand[]) {
    super();
    for (const part of [this.#shown, this.#queued, this.#editor]) this.#tui.addChild(part);
    this.#editor.setAutocompleteProvider(completion(commands));
    this.#acceptEntries();
    this.#tui.addInputListener((key) => (this.#control(key) ? { consume: true } : undefined));
    this.#tui.setFocus(this.#editor);
    this.#tui.start();
    process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      this.#show(printableWithStyles(Buffer.from(chunk).toString().replace(/\n$/, "")));
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }

  async read(): Promise<string | null> {
    const entry = await this.take(0);
    if (entry?.trim()) this.#editor.addToHistory(entry);
    return this.#echo(entry);
  }

  async ask(question: string, signal?: AbortSignal): Promise<string | null> {
    const draft = this.#editor.getExpandedText();
    this.#editor.setText("");
    this.#show(paint("bold")(printable(question)));
    const answer = await this.take(this.waiting.length, signal);
    this.#editor.setText(draft);
    return this.#echo(answer);
  }

  replyView(): ReplyView {
    return markdownView(this.#shown, this.#tui);
  }

  async leave(): Promise<void> {
    process.stderr.write = this.#writeToStderr;
    for (const part of [this.#queued, this.#editor]) this.#tui.removeChild(part);
    // Stopping overwrites the cell under the cursor.
    this.#tui.addChild(new Spacer(1));
    this.#tui.renderNow();
    // The release of the last key would otherwise reach the shell.
    await this.#terminal.drainInput();
    this.#tui.stop();
  }

  #acceptEntries(): void {
    // The editor trims what it submits, but a leading space says that the text is no command.
    let isIndented = false;
    this.#editor.onChange = (text): void => {
      if (text !== "") isIndented = text.startsWith(" ");
    };
    this.#editor.onSubmit = (text): void => {
      if (text === "") return;
      this.add(isIndented && text.startsWith("/") ? ` ${text}` : text);
      this.#showQueue();
    };
  }

  /** True if the key was Ctrl-C, or Ctrl-D with nothing typed. */
  #control(key: string): boolean {
    const isEmpty = this.#editor.getText() === "";
    if (isKeyRelease(key)) return false;
    if (matchesKey(key, "ctrl+d") && isEmpty) this.end();
    else if (!matchesKey(key, "ctrl+c")) return false;
    else if (!isEmpty && this.wakeReader) this.#editor.setText("");
    else {
      // What was typed for after this turn is handed back, and not sent.
      const unsent = [...this.waiting.splice(0), this.#editor.getExpandedText()];
      this.#editor.setText(unsent.filter(Boolean).join("\n"));
      this.onInterrupt();
    }
    this.#showQueue();
    return true;
  }

  #echo(entry: string | null): string | null {
    if (entry !== null) this.#show(`\n${paint("bold")(printable(`> ${entry}`))}`);
    this.#showQueue();
    return entry;
  }

  #showQueue(): void {
    const lines = this.waiting.map((entry) => `queued: ${excerpt(entry, 70)}`);
    this.#queued.setText(lines.map(paint("dim")).join("\n"));
    this.#tui.requestRender();
  }

  #show(text: string): void {
    this.#shown.addChild(new Text(text, 0, 0));
    this.#tui.requestRender();
  }
}
