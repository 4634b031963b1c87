import type { Approval } from "@vellumai/plugin-api";
import { previewChange } from "@vellumai/plugin-workspace";
import { note, type Style } from "./output.js";
import { revealed } from "./printable.js";

type Show = (line: string, style?: Style) => void;

/** Shows all of a call, and its diff if it edits a file. A bar marks each line that the model could have written. */
export async function showApproval(
  approval: Approval,
  workingDir: string = process.cwd(),
  show: Show = (line, style) => note(line, style ?? null),
): Promise<void> {
  const { call, reason, approver, rejections } = approval;
  const quote = (text: string, styleOf?: (line: string) => Style | undefined): void => {
    for (const line of revealed(text).split("\n")) show(`│ ${line}`, styleOf?.(line));
  };

  show(`┌ ${revealed(call.name)} needs approval, in ${revealed(workingDir)}`, "yellow");
  const diff = await previewChange(call, workingDir);
  if (diff) quote(diff.trimEnd(), (line) => ({ "+": "green", "-": "red" })[line.charAt(0)] as Style);
  else {
    for (const [key, value] of Object.entries(call.input)) {
      const shown = typeof value === "string" ? value : JSON.stringify(value, null, 2);
      quote(`${key}: ${shown}`.replaceAll("\n", "\n  "), () => "bold");
    }
  }
  const remarks = [reason, ...rejections.map((rejection) => `A yes overrides: ${rejection}`)];
  if (approver) remarks.push(`It is for ${approver} to answer.`);
  show(`└ ${revealed(remarks.join(" ")).replaceAll("\n", " ")}`, "yellow");
}
