import type {
  ContentBlock,
  HookName,
  JsonObject,
  LLMCallSite,
  ModelRequest,
  OperationOutcome,
  ProviderErrorKind,
  RunSnapshot,
  StoreWrite,
  ToolCall,
  ToolReturn,
} from "@vellumai/plugin-api";
import type { Patch } from "./patch.js";

/** Where an entry belongs. A subagent's entries are under the turn that spawned it. */
export interface Place {
  readonly tenantId?: string;
  readonly conversationId: string;
  readonly turnId: string;
  /** Empty in the conversation itself; in a subagent, the ids of the calls that led to it. */
  readonly thread: string;
}

/** One batch that a tool wrote to its plugin's `host.store`. */
export interface ToolWrites {
  readonly plugin: string;
  readonly writes: readonly StoreWrite[];
}

/** What comes from outside the pipeline, as it was before any hook. A replay feeds these back in. */
export type TapeInput =
  | {
      readonly type: "send";
      readonly at: number;
      readonly userId: string | null;
      readonly metadata: JsonObject;
      readonly content: readonly ContentBlock[];
      readonly options: JsonObject;
    }
  | { readonly type: "run"; readonly snapshot: RunSnapshot }
  | {
      readonly type: "answer";
      readonly approvalId: string;
      readonly answer: {
        approve: boolean;
        remember: boolean;
        by?: string;
        message?: string;
        input?: ToolCall["input"];
      };
    }
  | {
      readonly type: "model";
      readonly callSite: LLMCallSite | null;
      readonly request: ModelRequest;
      readonly reply?: Pick<OperationOutcome, "content" | "model" | "stopReason" | "usage">;
      readonly error?: { readonly message: string; readonly kind?: ProviderErrorKind };
    }
  | {
      readonly type: "tool";
      readonly call: ToolCall;
      readonly output: ToolReturn;
      readonly stored?: readonly ToolWrites[];
    };

/** What the pipeline made of them. A replay compares these, and each request. */
export type TapeOutput =
  | {
      readonly type: "edit";
      readonly plugin: string;
      readonly hook: HookName;
      readonly toolUseId?: string;
      /** Over the hook's writable fields. Null if it failed and was rolled back. */
      readonly patch: Patch | null;
    }
  | { readonly type: "reply"; readonly content: readonly ContentBlock[] }
  | {
      readonly type: "verdict";
      readonly call: ToolCall;
      readonly verdict: "runs" | "is not run" | "waits for approval";
      readonly approval?: { readonly id: string; readonly reason: string };
    }
  | {
      readonly type: "exit";
      /** An exit reason, or the code with which the message was turned away. */
      readonly reason: string;
      readonly detail?: string;
      /** Before any hook. A run settles it only once it is under way. */
      readonly systemPrompt?: string | null;
      /** Of the history that the run left, to tell whether the next turn went on from there. */
      readonly fingerprint?: string;
    };

export type TapeEntry = Place & (TapeInput | TapeOutput);
