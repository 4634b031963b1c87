import { note, print, write } from "./output.js";

/** Shows the replies of one run. */
export interface ReplyView {
  /** More of the reply under way. */
  append(text: string): void;
  /** The reply as it was stored, which a plugin may have changed. */
  settle(text: string, callsTools: boolean): void;
  discard(): void;
  /** Output of a tool that is still running. */
  progress?(toolUseId: string, text: string): void;
  /** Called before anything else is written. */
  pause?(): void;
  /** The run's answer, if it ended with one. */
  finish?(text: string): void;
}

export function plainReplyView(): ReplyView {
  return process.stdout.isTTY ? streamed() : SETTLED;
}

/** Output that is no terminal cannot be taken back, so stdout gets only the answer. */
const SETTLED: ReplyView = {
  append() {},
  discard() {},
  settle(text, callsTools) {
    if (callsTools && text.trim()) note(text.trim());
  },
  finish(text) {
    if (text !== "") print(text.replace(/\n$/, ""));
  },
};

function streamed(): ReplyView {
  let shown = "";
  let isMidLine = false;

  function append(text: string): void {
    if (text === "") return;
    // A CRLF may lie across two deltas.
    write(text.replaceAll("\r", ""));
    shown += text;
    isMidLine = !text.endsWith("\n");
  }

  function pause(): void {
    if (isMidLine) write("\n");
    isMidLine = false;
  }

  function retract(remark: string): void {
    pause();
    if (shown !== "") note(remark);
    shown = "";
  }

  return {
    append,
    pause,
    discard: () => retract("(the text above was discarded)"),
    settle(text) {
      if (text.replace(/\s/g, "") !== shown.replace(/\s/g, "")) {
        retract("(a plugin replaced the text above)");
        append(text);
      }
      shown = "";
    },
  };
}
