import type { Message, ToolSpec } from "@vellumai/plugin-api";
import { orderedTools } from "@vellumai/provider-kit";
import type { ProviderOptions } from "@vellumai/runtime";
import { historySerialiser } from "./history-bytes.js";
import { nativeSchema } from "./output-schema.js";
import type { Call, Protocol, Target } from "./protocol.js";
import { type VendorOptions, withVendorOptions } from "./vendor-options.js";

export type WriteBody = (
  messages: readonly Message[],
  options: ProviderOptions,
  vendorOptions: VendorOptions,
) => Uint8Array[];

/** Gives a function that writes a request's body, in pieces, serialising each frozen message only once. */
export function bodyWriter(protocol: Protocol, target: Target, serverTools: readonly object[]): WriteBody {
  const serialise = historySerialiser((message, previous) =>
    listed(protocol.items(message, previous, target)),
  );
  const toolLists = new WeakMap<object, Uint8Array>();
  const breakpoint = `,"cache_control":${JSON.stringify(target.cacheControl)}`;

  /** Puts a breakpoint in the object that `ending` closes first. */
  function marked(bytes: Uint8Array, ending: string): Uint8Array[] {
    return [bytes.subarray(0, -ending.length), Buffer.from(breakpoint + ending)];
  }

  function toolBytes(tools: readonly ToolSpec[]): Uint8Array {
    const bytes =
      toolLists.get(tools) ?? listed(orderedTools(tools).map((spec) => protocol.tool(spec, target)));
    if (Object.isFrozen(tools)) toolLists.set(tools, bytes);
    return bytes;
  }

  /**
   * Marks the end of this request, and the end of the one before it. A breakpoint looks back only 20 blocks,
   * so without the second a wide batch of calls would miss the cache.
   */
  function history(given: readonly Message[], call: Call): Uint8Array[] {
    const { messages, ends, bytes } = serialise(given);
    const lead = protocol.lead?.(call);
    const pieces = lead ? [listed([lead])] : [];
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    let start = 0;
    for (const index of call.cacheControl ? [lastReply - 1, messages.length - 1] : []) {
      const end = ends[index] ?? 0;
      if (messages[index]?.role !== "user" || end === (ends[index - 1] ?? 0)) continue;
      pieces.push(...marked(bytes.subarray(start, end), "}]}"));
      start = end;
    }
    return [...pieces, bytes.subarray(start, ends.at(-1) ?? 0)];
  }

  return (messages, options, vendorOptions) => {
    const { tools, settings } = options;
    const extraTools = [...serverTools, ...vendorOptions.tools];
    const call: Call = {
      systemPrompt: options.systemPrompt?.trim() ? options.systemPrompt : null,
      settings,
      hasTools: tools.length + extraTools.length > 0,
      schema: nativeSchema(messages, options, target),
      cacheControl: vendorOptions.ownsCache ? undefined : target.cacheControl,
    };
    const fields = withVendorOptions(protocol.fields(call, target), vendorOptions.fields, protocol.aliases);
    let body: Uint8Array[] = [Buffer.from(JSON.stringify(fields).slice(0, -1))];
    if (call.hasTools) {
      const own = toolBytes(tools);
      // The first breakpoint ends what conversations share: the system prompt, or else the tools.
      const isMarked =
        call.cacheControl && call.systemPrompt === null && protocol.family === "anthropic" && own.length > 0;
      body = body.concat(field("tools", [...(isMarked ? marked(own, "}") : [own]), listed(extraTools)]));
    }
    return body.concat(field(protocol.list, history(messages, call)), Buffer.from("}"));
  };
}

/** The items of a JSON list, each after a comma. */
function listed(items: readonly object[]): Uint8Array {
  const bytes = Buffer.from(items.length > 0 ? JSON.stringify(items) : "");
  // The list's opening bracket becomes the first comma, which saves copying the text again.
  if (items.length > 0) bytes[0] = 0x2c;
  return bytes.subarray(0, -1);
}

function field(name: string, lists: Uint8Array[]): Uint8Array[] {
  const pieces = lists.filter(({ length }) => length > 0);
  if (pieces[0]) pieces[0] = pieces[0].subarray(1);
  return [Buffer.from(`,"${name}":[`), ...pieces, Buffer.from("]")];
}
