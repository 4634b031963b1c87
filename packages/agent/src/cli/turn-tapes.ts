import type { Plugin } from "@vellumai/plugin-api";
import { encodeTape, recorder, type TapeEntry } from "@vellumai/plugin-tape";
import { LRUCache } from "lru-cache";
import type { GlobalFlags } from "./invocation.js";
import { replayNow } from "./replayer.js";
import type { Workspace } from "./workspace/workspace.js";

const MAX_TURNS = 200;

export interface TurnTapes {
  /** Goes among the runtime's plugins. */
  readonly plugin: Plugin;
  /** The text of a tape. Both give undefined for a turn that this process has not run, or has let go of. */
  tape(conversationId: string, turnId: string): string | undefined;
  replay(conversationId: string, turnId: string): Promise<{ isSame: boolean; text: string } | undefined>;
}

/** Keeps the latest turns' tapes for the inspector, in memory only, until their turns are erased. */
export function turnTapes(flags: GlobalFlags, workspace: Workspace): TurnTapes {
  const turns = new LRUCache<string, TapeEntry[]>({ max: MAX_TURNS });
  const keyOf = (conversationId: string, turnId: string): string => JSON.stringify([conversationId, turnId]);
  const recording = recorder((entry) => {
    const key = keyOf(entry.conversationId, entry.turnId);
    if (entry.type === "send" && !turns.has(key)) turns.set(key, []);
    turns.get(key)?.push(entry);
  });

  const plugin: Plugin = {
    ...recording,
    name: "turn-tapes",
    hooks: {
      init(ctx) {
        ctx.host.subscribe((event) => {
          if (event.type === "rewound")
            for (const id of event.turnIds) turns.delete(keyOf(event.conversationId, id));
        });
        return recording.hooks?.init?.(ctx);
      },
      "conversation-deleted"({ conversationId }) {
        for (const [key, [send]] of [...turns])
          if (send?.conversationId === conversationId) turns.delete(key);
      },
      "conversations-cleared": () => turns.clear(),
    },
  };
  return {
    plugin,
    tape(...ids) {
      const entries = turns.get(keyOf(...ids));
      return entries && encodeTape(entries);
    },
    async replay(...ids) {
      const entries = turns.get(keyOf(...ids));
      const report = entries && (await replayNow(entries, flags, workspace));
      return report && { isSame: report.isSame, text: report.text };
    },
  };
}
