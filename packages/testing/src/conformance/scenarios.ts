import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Message, ToolUseContent } from "@vellumai/plugin-api";
import { ProviderError } from "@vellumai/runtime";
import type { Harness } from "../harness.js";
import { toolCall } from "../scripted-provider.js";
import { streaming } from "./streaming.js";
import { CONVERSATION, type Trial } from "./trial.js";

/** Takes the plugin through one situation, and throws if it ends badly. */
export type Scenario = (trial: Trial, harness: Harness) => Promise<void>;

const PROMPTS = [
  "Help me plan a garden.",
  "Which soil suits a garden?",
  "When should I sow beans?",
  "How much water do beans need?",
  "What grows in the shade?",
  "Sum up the garden plan.",
];

function lookup(topic: string): ToolUseContent {
  return toolCall("lookup", { topic });
}

async function chat(trial: Trial, prompts: readonly string[]): Promise<void> {
  for (const [index, prompt] of prompts.entries()) {
    await trial.turn(prompt, index % 2 ? [lookup(`step ${index}`)] : []);
  }
}

export const SCENARIOS = {
  conversation: (trial) => chat(trial, PROMPTS),

  async cancellation(trial) {
    for (const moment of ["model", "tool"]) {
      const controller = new AbortController();
      const cancel = (): Promise<never> => new Promise(() => controller.abort());
      trial.onLookup = cancel;
      await trial.attempt("Start on the garden.", [moment === "model" ? cancel : lookup("soil")], {
        signal: controller.signal,
      });
      trial.onLookup = () => {};
      await trial.turn("Go on.", [lookup("beans")]);
    }
  },

  async rejection(trial) {
    await trial.attempt("Plan a garden.", [
      new ProviderError("The request was refused.", { kind: "invalid_request" }),
    ]);
    await trial.turn("Try again.");
  },

  async retry(trial) {
    await trial.turn("Plan a garden.", [
      (_, { onEvent }) => {
        onEvent({ type: "text_delta", text: "First, " });
        return new ProviderError("The model is overloaded.", { kind: "unavailable" });
      },
    ]);
    await trial.attempt("Say more.", [
      { content: [{ type: "text", text: "A plan that is cut" }], stopReason: "max_tokens" },
    ]);
    await trial.attempt("And then?", [[]]);
    await trial.turn("Go on.");
  },

  async "parallel tools"(trial) {
    trial.onLookup = async (topic) => {
      if (topic === "soil") await new Promise(setImmediate);
      if (topic === "slugs") throw new Error("Nothing is known of slugs.");
    };
    await trial.turn("Look up five things.", [
      [lookup("soil"), lookup("slugs"), lookup("beans"), toolCall("lookup", {}), toolCall("no_such_tool")],
    ]);
    await trial.turn("Go on.");
  },

  streaming,

  async "stand-ins"(trial) {
    const rivals: Trial["rival"][] = [
      { "pre-model-call": () => ({ reply: [{ type: "text", text: "A cached reply." }] }) },
      {
        "pre-tool-use": ({ call }) => ({ result: call.input.topic === "soil" ? "Cached notes." : null }),
        "post-tool-use": ({ attempt }) => ({ retry: attempt === 1 }),
      },
      { "user-prompt-submit": () => ({ refusal: "Not today." }) },
      {
        "pre-model-call": ({ messagesView }) => ({ refusal: endsInResult(messagesView) ? "Enough." : null }),
      },
      {},
    ];
    for (const [index, rival] of rivals.entries()) {
      trial.rival = rival;
      await trial.turn(PROMPTS[index] as string, [[lookup("soil"), lookup("beans")]]);
    }
  },

  async compaction(trial, harness) {
    await chat(
      trial,
      PROMPTS.slice(0, 3).map((prompt) => `${prompt} ${"It is a long story. ".repeat(100)}`),
    );
    const overflow = new ProviderError("The prompt is too long.", { kind: "context_overflow" });
    await trial.turn("Look up soil.", [lookup("soil"), overflow]);
    await harness.runtime.conversations.compact(CONVERSATION);
    await trial.turn("Go on.");
  },

  async restart(trial) {
    await chat(trial, PROMPTS.slice(0, 2));
    await trial.restart();
    await chat(trial, PROMPTS.slice(2, 4));
  },

  async deletion(trial, harness) {
    const secret = "zucchinorium";
    const question = "What is the garden gate's password?";
    const askElsewhere = async (conversationId: string): Promise<void> => {
      const { requests } = await trial.turn(question, [], { conversationId });
      if (JSON.stringify(requests).includes(secret)) {
        throw new Error("A deleted conversation's text reached the model.");
      }
    };

    await trial.turn(`The garden gate's password is ${secret}.`, [lookup("gates")]);
    await trial.turn("Remember that.");
    await harness.runtime.conversations.delete(CONVERSATION);
    await trial.hooksSettled();
    await askElsewhere(CONVERSATION);
    await trial.restart();
    await askElsewhere("conversation-2");

    if (JSON.stringify(await trial.store.values.scan(trial.pluginName, {})).includes(secret)) {
      throw new Error(
        "host.store keeps a deleted conversation's text. Tie such keys to their conversationId.",
      );
    }
    const file = fileHolding(secret, harness.pluginDataDir);
    if (file) {
      throw new Error(`${file} keeps a deleted conversation's text. Erase it in conversation-deleted.`);
    }
    await harness.runtime.conversations.clear();
    await trial.hooksSettled();
  },
} satisfies Record<string, Scenario>;

function endsInResult(messages: readonly Message[]): boolean {
  return messages.at(-1)?.content[0]?.type === "tool_result";
}

function fileHolding(text: string, dir: string): string | undefined {
  return readdirSync(dir, { recursive: true, encoding: "utf8" }).find((name) => {
    const file = join(dir, name);
    return statSync(file).isFile() && readFileSync(file).includes(text);
  });
}
