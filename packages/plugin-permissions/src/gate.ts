import { resolve } from "node:path";
import type { PluginStore, PreToolUseContext, ToolDecision, ToolInfo } from "@vellumai/plugin-api";
import { askOrRecall } from "./grants.js";
import { appliesTo, type FullRule, type Policy } from "./options.js";
import type { Match } from "./patterns/match.js";
import { absoluteGlobs, realPath } from "./patterns/paths.js";
import { matchesWildcard } from "./patterns/wildcard.js";
import { catches, covers, type Subject } from "./rules.js";

/** Sets the decision from the first that applies: deny rules, ask rules, allow rules, the tool's risk. */
export async function gate(
  ctx: PreToolUseContext,
  tool: ToolInfo,
  policy: Policy,
  store: PluginStore,
): Promise<void> {
  const root = realPath(resolve(policy.workingDir ?? ctx.workingDir));
  const call: Subject = { input: ctx.call.input, root, pathArguments: policy.pathArguments };
  const ask = (reason: string): Promise<ToolDecision> =>
    askOrRecall(ctx, { tool, call, reason }, policy, store);
  const [denials, questions] = [await judge(policy.deny, tool, call), await judge(policy.ask, tool, call)];

  const denied = denials.find(({ match }) => match === "yes");
  if (denied) {
    ctx.decision = {
      type: "forbid",
      reason: denied.rule.reason ?? `Denied by the rule ${described(denied.rule)}.`,
    };
    return;
  }
  const passed = [...denials, ...questions.filter(({ match }) => match === "no")];
  keepOutOfWalks(
    passed.map(({ rule }) => rule),
    tool,
    ctx,
    root,
  );

  const unsure = denials.find(({ match }) => match === "maybe")?.rule;
  const asking = questions.find(({ match }) => match !== "no")?.rule;
  if (unsure) ctx.decision = await ask(`This call may do what the rule ${described(unsure)} denies.`);
  else if (asking) ctx.decision = await ask(asking.reason ?? `The rule ${described(asking)} asks first.`);
  else if (ctx.riskLevel !== "low" && !(await isAllowed(policy.allow, tool, call))) {
    ctx.decision = await ask(`${tool.name} is a ${ctx.riskLevel}-risk tool, and no rule allows this call.`);
  }
}

function judge(
  rules: readonly FullRule[],
  tool: ToolInfo,
  call: Subject,
): Promise<{ rule: FullRule; match: Match }[]> {
  const relevant = rules.filter((rule) => appliesTo(rule, tool));
  return Promise.all(relevant.map(async (rule) => ({ rule, match: await catches(rule, call) })));
}

async function isAllowed(rules: readonly FullRule[], tool: ToolInfo, call: Subject): Promise<boolean> {
  for (const rule of rules) {
    const isNamed = rule.tool?.some((pattern) => matchesWildcard(pattern, tool.name)) ?? true;
    if (isNamed && (await covers(rule, call))) return true;
  }
  return false;
}

/** A search of a folder reads files that its input does not name, so it is told which to leave out. */
function keepOutOfWalks(
  rules: readonly FullRule[],
  tool: ToolInfo,
  { call }: PreToolUseContext,
  root: string,
): void {
  if (tool.plugin !== "workspace" || (tool.name !== "search_files" && tool.name !== "list_files")) return;
  const globs = rules.flatMap(({ path, command }) => (path && !command ? absoluteGlobs(path, root) : []));
  const given = call.input.exclude ?? [];
  if (globs.length > 0 && Array.isArray(given)) call.input.exclude = [...new Set([...given, ...globs])];
}

function described({ reason: _, ...conditions }: FullRule): string {
  return JSON.stringify(conditions, (_key, value: unknown) =>
    Array.isArray(value) && value.length === 1 ? value[0] : value,
  );
}
