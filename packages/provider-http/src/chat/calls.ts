import type { ToolUseContent } from "@vellumai/plugin-api";
import { type CallStart, callBlock, startCall } from "@vellumai/provider-kit";
import type { ProviderOptions } from "@vellumai/runtime";

/** A piece of a call. Servers leave out, repeat or blank any of its fields. */
export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null } | null;
  extra_content?: { google?: { thought_signature?: string } };
}

interface Open {
  readonly index: CallDelta["index"];
  id: string;
  args: string;
  signature?: string;
  /** Set once its name is known. */
  start?: CallStart;
}

/** Gathers a reply's calls from their deltas. */
export class Calls {
  readonly #calls: Open[] = [];

  constructor(
    private readonly origin: string,
    private readonly onEvent: ProviderOptions["onEvent"],
  ) {}

  take(delta: CallDelta): void {
    const { name, arguments: given } = delta.function ?? {};
    const args = typeof given === "string" ? given : given ? JSON.stringify(given) : "";
    let call = this.#continued(delta, args);
    if (!call) {
      call = { index: delta.index, id: "", args: "" };
      this.#calls.push(call);
    }
    call.id ||= String(delta.id ?? "");
    call.args += args;
    call.signature ??= delta.extra_content?.google?.thought_signature;

    const text = call.start ? args : call.args;
    if (name) call.start ??= startCall(call.id, name, this.origin);
    if (call.start)
      this.onEvent({ type: "tool_input_delta", id: call.start.id, name: call.start.name, text });
  }

  /** A call with no name is kept if it has arguments, so that the model is told. */
  blocks(): ToolUseContent[] {
    return this.#calls
      .filter(({ start, args }) => start || args)
      .map(({ id, start = startCall(id, "", this.origin), args, signature: thoughtSignature }) =>
        callBlock(start, args, thoughtSignature ? { [this.origin]: { thoughtSignature } } : undefined),
      );
  }

  /** The call that a delta belongs to. Some servers number every call 0, and some give them all one id. */
  #continued({ index, id, function: fn }: CallDelta, args: string): Open | undefined {
    const atIndex = this.#calls.filter((call) => typeof index !== "number" || call.index === index);
    const call = atIndex.findLast((other) => other.id === id) ?? atIndex.at(-1);
    if (!fn?.name)
      return call ?? (id || this.#calls.at(-1)?.start === undefined ? undefined : this.#calls.at(-1));
    if (!call?.start) return call;
    if (fn.name !== call.start.name) return undefined;
    const isWhole = /\}\s*$/.test(call.args) && isJson(call.args);
    // A server that repeats the name on each piece may also give each a new id.
    if (id && id !== call.id) return call.args && !isWhole ? call : undefined;
    return isWhole && args.trimStart().startsWith("{") ? undefined : call;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
