import { mkdirSync } from "node:fs";
import {
  type FetchLike,
  isSpecType,
  type JSONRPCMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { SandboxedCommand } from "@vellumai/plugin-api";
import { MAX_MESSAGE_BYTES, networkVariables } from "./network.js";
import { CONFINED, type Confined, DATA_FOLDER, type StdioServerConfig } from "./options.js";
import { ProcessTransport } from "./process-transport.js";
import { expandAll } from "./variables.js";

/** The code of the answer that stands in for one that can no longer come. */
export const STREAM_BROKE = -31_999;

/** `onReconnect` is told of each stream that is opened again, since news may have been missed meanwhile. */
export function httpTransport(
  url: string,
  isSse: boolean,
  fetch: FetchLike,
  onReconnect: () => void,
): Transport {
  if (isSse) return new SSEClientTransport(new URL(url), { fetch });
  return new StreamableHTTPClientTransport(new URL(url), {
    fetch,
    reconnectionScheduler(reconnect, delay) {
      const timer = setTimeout(() => {
        reconnect();
        onReconnect();
      }, delay);
      return () => clearTimeout(timer);
    },
  });
}

export async function stdioTransport(
  config: StdioServerConfig & Confined,
  onStderr: (text: string) => void,
): Promise<Transport> {
  const { command, args = [], cwd = ".", [CONFINED]: confinement, [DATA_FOLDER]: data } = config;
  if (data) mkdirSync(data, { recursive: true });
  const inherited = confinement?.env ?? { ...getDefaultEnvironment(), ...networkVariables() };
  const plain = { command, args, cwd, env: { ...inherited, ...expandAll(config.env, config) } };
  const launch = (await confinement?.wrap(plain)) ?? (plain as SandboxedCommand);
  // Windows has no process groups.
  const transport =
    process.platform === "win32"
      ? new StdioClientTransport({
          ...(launch as typeof plain),
          stderr: "pipe",
          maxBufferSize: MAX_MESSAGE_BYTES,
        } as never)
      : new ProcessTransport(launch, onStderr);
  if ("stderr" in transport) transport.stderr?.on("data", (chunk) => onStderr(String(chunk)));
  transport.onclose = launch.close;
  return transport;
}

/** Passes every message of a connected transport through `read`, and fails a request whose stream ends unanswered. */
export function intercept(transport: Transport, read: (message: JSONRPCMessage) => JSONRPCMessage): void {
  const [deliver, send] = [transport.onmessage, transport.send.bind(transport)];
  transport.onmessage = (message, extra): void => deliver?.(read(message), extra);
  transport.send = (message, options): Promise<void> => {
    const error = { code: STREAM_BROKE, message: "its connection broke" };
    // The client ignores a second answer.
    const onRequestStreamEnd = (): void => deliver?.({ jsonrpc: "2.0", id: Object(message).id, error });
    return send(message, { onRequestStreamEnd, ...options });
  };
}

/** The client refuses a whole list for one tool that is out of form, so that one is mended or left out first. */
export function withValidTools(message: JSONRPCMessage, onInvalid: (name: unknown) => void): JSONRPCMessage {
  if (!("result" in message) || !Array.isArray(message.result.tools)) return message;
  const tools = message.result.tools.flatMap((given) => {
    const tool = { ...given, inputSchema: { type: "object", ...given?.inputSchema } };
    if (tool.outputSchema?.type !== "object") delete tool.outputSchema;
    if (isSpecType.Tool(tool)) return [tool];
    onInvalid(tool.name);
    return [];
  });
  return { ...message, result: { ...message.result, tools } };
}
