import type { HookName, Plugin, RunSnapshot, ToolCall, ToolDefinition } from "@vellumai/plugin-api";
import { applyPatch, isTurnHook, type Position } from "@vellumai/plugin-tape";
import type { Profile, ProviderOptions, ProviderReply } from "@vellumai/runtime";
import { sendInPieces } from "../pieces.js";
import type { Player } from "./player.js";
import { tapedSchema } from "./taped-schema.js";

/** The turn that is being played, and where in it the calling code is. */
export type Now = () => [Player, Position];

export function tapedProfiles({ profiles }: RunSnapshot, now: Now): Record<string, Profile> {
  const entries = profiles.map(({ key, model, ...rest }) => {
    const sendMessage = async (_: unknown, { onEvent }: ProviderOptions): Promise<ProviderReply> => {
      const [player, position] = now();
      const reply = player.reply(position);
      const text = reply.content.map((block) => (block.type === "text" ? block.text : "")).join("");
      await sendInPieces(text, (piece) => onEvent({ type: "text_delta", text: piece }));
      return reply;
    };
    return [key, { ...rest, provider: { name: "tape", model, sendMessage } }];
  });
  return Object.fromEntries(entries);
}

/** The tools of that plugin, or for null the embedder's. */
export function tapedTools({ tools }: RunSnapshot, owner: string | null, now: Now): ToolDefinition[] {
  return tools
    .filter(({ plugin }) => plugin === owner)
    .map(({ plugin: _, needsApproval, ...definition }) => ({
      ...definition,
      input_schema: tapedSchema(definition, () => now()[0].turn.entries),
      ...(needsApproval && { needsApproval: (_input, _scope, id) => now()[0].neededApproval(id) }),
    }));
}

/** Adds a stand-in for each of `names` that is on the tape and not in `live`, where it stood among them. */
export function withTapedPlugins(
  live: readonly Plugin[],
  names: readonly string[],
  snapshot: RunSnapshot,
  now: Now,
): Plugin[] {
  const plugins = [...live];
  const rank = (name: string): number => snapshot.plugins.findIndex((taped) => taped.name === name);
  for (const { name, order, hooks } of snapshot.plugins) {
    if (!names.includes(name) || live.some((plugin) => plugin.name === name)) continue;
    const place =
      plugins.findLastIndex((other) => rank(other.name) !== -1 && rank(other.name) < rank(name)) + 1;
    const played = hooks.filter(isTurnHook).map((hook) => [hook, tapedHook(name, hook, now)]);
    plugins.splice(place, 0, {
      name,
      order,
      hooks: Object.fromEntries(played),
      tools: tapedTools(snapshot, name, now),
    });
  }
  return plugins;
}

function tapedHook(plugin: string, hook: HookName, now: Now): (context: Record<string, unknown>) => object {
  return (context) => {
    // A recorded edit fits no other pieces than its own, so it is tried on the whole text.
    if (context.isFinal === false) return { hold: String(context.text).length };
    const [player, position] = now();
    const call = context.call as ToolCall | undefined;
    const patch = player.edit(position, plugin, hook, call?.id);
    const fields = new Set(patch.map(({ path }) => String(path[0])));
    return applyPatch(Object.fromEntries([...fields].map((field) => [field, context[field]])), patch);
  };
}
