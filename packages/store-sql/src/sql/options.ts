import { AgentError } from "@vellumai/runtime";

export function requireInteger(name: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new AgentError("invalid_config", `\`${name}\` must be a whole number from ${min} to ${max}.`);
}
