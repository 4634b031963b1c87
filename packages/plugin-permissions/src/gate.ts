import { resolve } from "node:path";
import type { PreToolUseContext, ToolInfo } from "@vellumai/plugin-api";
import { isAllowed, isSpelledOut } from "./allowing.js";
import { CREDENTIAL_GLOBS, credentialIn } from "./credentials.js";
import { askOrRecall } from "./grants.js";
import { appliesTo, type FullRule, type Policy } from "./options.js";
import type { Match } from "./patterns/match.js";
import { absoluteGlobs, realPath } from "./patterns/paths.js";
import { matchesWildcard } from "./patterns/wildcard.js";
import { catches, type Subject } from "./rules.js";

/** Sets the decision from the first that applies: deny rules, ask rules, credentials, allow rules, the risk. */
export async function gate(ctx: PreToolUseContext, tool: ToolInfo, policy: Policy): Promise<void> {
  const root = realPath(resolve(policy.workingDir ?? ctx.workingDir));
  const call: Subject = { input: ctx.call.input, root, pathArguments: policy.pathArguments };
  // Leaving an argument out gets a call past no rule that its default would match.
  const assumed = { ...call, input: { ...tool.defaults, ...call.input } };
  const denials = await judge(policy.deny, tool, assumed);
  const questions = await judge(policy.ask, tool, assumed);
  const denied = denials.find(({ match }) => match === "yes")?.rule;
  if (denied) {
    ctx.decision = { type: "forbid", reason: denied.reason ?? `Denied by the rule ${described(denied)}.` };
    return;
  }

  // A listing shows names, which are no secret.
  const isGuarding = policy.guardCredentials && tool.name !== "list_files";
  const credential = isGuarding ? await credentialIn(call) : undefined;
  const isSandboxed = tool.plugin === "workspace" && tool.category === "sandbox";
  if (isSandboxed || (tool.plugin === "workspace" && ["search_files", "list_files"].includes(tool.name))) {
    const passed = [...denials, ...questions.filter(({ match }) => match === "no")].map(({ rule }) => rule);
    const ofReading = [...policy.deny, ...policy.ask].filter(
      (rule) => isSandboxed && appliesTo(rule, "read_file") && !appliesTo(rule, tool.name),
    );
    const globs = [...passed, ...ofReading].flatMap((rule) =>
      rule.path && !rule.command ? absoluteGlobs(rule.path, root) : [],
    );
    // A search or a sandboxed command reads files that its input does not name, so it is told which to leave out.
    ctx.gateData = { exclude: isGuarding && !credential ? [...globs, ...CREDENTIAL_GLOBS] : globs };
  }

  const ask = async (reason: string): Promise<void> => {
    const actsAsHost =
      credential !== undefined || (!isSandboxed && [tool.name, tool.category].includes("shell"));
    const mayApprove =
      ctx.trustClass === "guardian" ||
      policy.endUsersMayApprove.some((one) => matchesWildcard(one, tool.name));
    const approver = actsAsHost && !mayApprove ? "operator" : undefined;
    ctx.decision = await askOrRecall(ctx, { tool, call, reason, approver }, policy);
  };
  const unsure = denials.find(({ match }) => match === "maybe")?.rule;
  const asking = questions.find(({ match }) => match !== "no")?.rule;
  if (unsure) await ask(`This call may do what the rule ${described(unsure)} denies.`);
  else if (asking) await ask(asking.reason ?? `The rule ${described(asking)} asks first.`);
  else if (credential && !(await isSpelledOut(policy, tool, call)))
    await ask(`${credential} may hold credentials.`);
  else if (ctx.riskLevel !== "low" && !(await isAllowed(policy, tool, call))) {
    await ask(`${tool.name} is a ${ctx.riskLevel}-risk tool, and no rule allows this call.`);
  }
}

function judge(
  rules: readonly FullRule[],
  tool: ToolInfo,
  call: Subject,
): Promise<{ rule: FullRule; match: Match }[]> {
  const relevant = rules.filter((rule) => appliesTo(rule, tool.name));
  return Promise.all(relevant.map(async (rule) => ({ rule, match: await catches(rule, call) })));
}

function described({ reason: _, ...conditions }: FullRule): string {
  return JSON.stringify(conditions, (_key, value: unknown) =>
    Array.isArray(value) && value.length === 1 ? value[0] : value,
  );
}
