import type { Approval } from "@vellumai/plugin-api";
import type { ResolveOptions } from "@vellumai/runtime";
import { showApproval } from "../terminal/approval-view.js";
import { YES } from "../terminal/confirm.js";
import type { Keyboard } from "../terminal/keyboard.js";
import { note } from "../terminal/output.js";
import { revealed } from "../terminal/printable.js";

/** Shows the call and asks. Null if the input ends, the person leaves or `signal` aborts. */
export async function askAbout(
  approval: Approval,
  keyboard: Keyboard,
  signal: AbortSignal,
): Promise<ResolveOptions | null> {
  await showApproval(approval);
  const { canRemember } = approval;
  const always = canRemember ? " [a]lways," : "";
  if (canRemember && approval.scope)
    note(`("always" allows ${revealed(approval.scope)} in this conversation)`);
  while (true) {
    const entry = await keyboard.ask(`Run it? [y]es, [n]o,${always} or what to do instead: `, signal);
    const answer = entry?.trim();
    if (answer === undefined) return null;
    if (/^\/(exit|quit)$/i.test(answer)) {
      keyboard.close();
      return null;
    }
    if (YES.test(answer)) return { approve: true };
    if (/^a(lways)?$/i.test(answer)) {
      if (canRemember) return { approve: true, remember: true };
      note("This call has to be approved each time.");
      continue;
    }
    if (/^no?$/i.test(answer)) return { approve: false };
    if (answer !== "") return { approve: false, message: answer };
  }
}
