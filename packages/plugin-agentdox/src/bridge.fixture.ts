import { onTestFinished } from "vitest";
import {
  type ContextBridgeOptions,
  type ContextPin,
  type ContextResolveInput,
  createContextBridge,
  type TurnRecord,
} from "./index.js";
import { type LoopbackServer, QUICK } from "./server.fixture.js";

export function openBridge(server: LoopbackServer, options: ContextBridgeOptions = {}) {
  const warnings: string[] = [];
  const logger = { warn: (message: object | string) => void warnings.push(String(message)) };
  const bridge = createContextBridge({ ...QUICK, url: server.url, logger, ...options });
  onTestFinished(() => bridge.close());
  return Object.assign(bridge, { warnings });
}

/** A call by a conversation that holds `pin`. */
export function ask(
  pin: ContextPin | null = null,
  rest: Partial<ContextResolveInput> = {},
): ContextResolveInput {
  return {
    ...{ scope: "shop", conversationKey: "c1", group: "", personal: "", user: "u1" },
    ...{ pinnedVersion: pin?.version ?? null, pinnedFetchedAtMs: pin?.fetchedAtMs ?? 0, firstFetch: !pin },
    ...{ modelSwitching: false, retrying: false, query: "When are Deploys" },
    ...rest,
  };
}

export function turn(n: number | string, rest: Partial<TurnRecord> = {}): TurnRecord {
  return {
    ...{ scope: "shop", conversationKey: "c1", harnessId: "u1", title: "", slug: "big", tier: "main" },
    ...{ userText: `q${n}`, assistantText: `a${n}`, turnEnded: true },
    ...rest,
  };
}
