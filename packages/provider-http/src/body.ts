import type { Message, ToolSpec } from "@vellumai/plugin-api";
import { orderedTools } from "@vellumai/provider-kit";
import type { ProviderOptions } from "@vellumai/runtime";
import { ByteCache } from "./byte-cache.js";
import { nativeSchema } from "./output-schema.js";
import type { Call, Protocol, Target } from "./protocol.js";
import { type VendorOptions, withVendorOptions } from "./vendor-options.js";

const CACHE_GENERATION_BYTES = 64 * 1024 * 1024;

export type WriteBody = (
  messages: readonly Message[],
  options: ProviderOptions,
  vendorOptions: VendorOptions,
) => Uint8Array[];

/** Gives a function that writes a request's body, in pieces, serialising each frozen message only once. */
export function bodyWriter(protocol: Protocol, target: Target, serverTools: readonly object[]): WriteBody {
  const cache = new ByteCache(CACHE_GENERATION_BYTES);
  const breakpoint = `,"cache_control":${JSON.stringify(target.cacheControl)}`;

  /** Puts a breakpoint in the object that `ending` closes first. */
  function marked(bytes: Uint8Array, ending: string): Uint8Array[] {
    return [bytes.subarray(0, -ending.length), Buffer.from(breakpoint + ending)];
  }

  function messageBytes(message: Message, before: Message | undefined): Uint8Array {
    // Only results depend on the message before, which has their calls' ids.
    const previous = message.content[0]?.type === "tool_result" ? before : undefined;
    return (
      cache.get(message, previous) ??
      cache.set(message, previous, listed(protocol.items(message, before, target)))
    );
  }

  function toolBytes(tools: readonly ToolSpec[]): Uint8Array {
    return (
      cache.get(tools) ??
      cache.set(tools, undefined, listed(orderedTools(tools).map((spec) => protocol.tool(spec, target))))
    );
  }

  /**
   * Marks the end of this request, and the end of the one before it. A breakpoint looks back only 20 blocks,
   * so without the second a wide batch of calls would miss the cache.
   */
  function history(messages: readonly Message[], call: Call): Uint8Array[] {
    const lead = protocol.lead?.(call);
    const pieces = lead ? [listed([lead])] : [];
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    for (let index = 0; index < messages.length; index++) {
      const message = messages[index] as Message;
      const bytes = messageBytes(message, messages[index - 1]);
      if (bytes.length === 0) continue;
      const endsRequest = index === lastReply - 1 || index === messages.length - 1;
      if (call.cacheControl && endsRequest && message.role === "user") pieces.push(...marked(bytes, "}]}"));
      else pieces.push(bytes);
    }
    return pieces;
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
      body = body.concat(
        field(
          "tools",
          [...(isMarked ? marked(own, "}") : [own]), listed(extraTools)].filter(({ length }) => length > 0),
        ),
      );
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

function field(name: string, pieces: Uint8Array[]): Uint8Array[] {
  if (pieces[0]) pieces[0] = pieces[0].subarray(1);
  return [Buffer.from(`,"${name}":[`), ...pieces, Buffer.from("]")];
}
