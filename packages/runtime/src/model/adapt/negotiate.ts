import type { Completion } from "@vellumai/plugin-api";
import { type AgentError, kindOf, type ProviderError, toErrorData } from "../../errors/errors.js";
import type { ModelCaller, Transmission } from "../caller.js";
import { transmit } from "../transport.js";
import type { Candidate } from "./culprits.js";
import { dialectOf } from "./dialect.js";
import { checkWindow, learnWindow } from "./window.js";

/** How many restated requests may follow one that was refused. */
const MAX_TRIES = 10;
/** No change of form cures these. */
const HOPELESS =
  /model.{0,80}(not found|does not exist)|(invalid|unknown|not a valid) model|content.?(filter|policy|management)|usage polic/i;
/** The loop cures this, by taking the thinking out of the history for good. */
const VOIDED_THINKING = /bound to a different|signature.{0,10} in .thinking/i;

type Outcome = Completion | AgentError;

/** Sends a request in the form that its server takes, and finds that form if the server refuses it. */
export async function negotiate(caller: ModelCaller, original: Transmission): Promise<Outcome> {
  const { route } = original;
  const first = dialectOf(route).restate(original, caller.ids, []);
  const tooLarge = route.provider.fetchInputTokens && (await checkWindow(caller, first));
  if (tooLarge) return tooLarge;
  const answer = await transmit(caller, first);
  const outcome = isRefusal(answer) ? await retry(caller, original, answer) : answer;
  if (kindOf(outcome) === "context_overflow") learnWindow(caller, route, outcome as AgentError);
  return outcome;
}

/**
 * Tries one change at a time, and keeps it only if it cures the refusal or uncovers another. The last try
 * makes every change at once, for a server that has several objections and one message for them all.
 */
async function retry(caller: ModelCaller, original: Transmission, first: ProviderError): Promise<Outcome> {
  const dialect = dialectOf(original.route);
  const tried = new Set<string>();
  let kept: Candidate[] = [];
  let refusal = first;

  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    const mayGuess = (refusal.status === 400 || refusal.status === 422) && !HOPELESS.test(refusal.message);
    const candidates = dialect
      .candidates(original, caller.ids, kept, refusal.message)
      .filter(({ isHinted }) => isHinted || mayGuess);
    const next =
      tries < MAX_TRIES ? candidates.find(({ lessons }) => !tried.has(String(lessons))) : undefined;
    if (!next && candidates.length < 2) break;
    tried.add(String(next?.lessons));

    const changes = [...kept, ...(next ? [next] : candidates.map((one) => ({ ...one, isHinted: false })))];
    const outcome = await transmit(caller, dialect.restate(original, caller.ids, changes));
    if (!(outcome instanceof Error)) {
      dialect.learn(changes);
      announce(caller, original, changes, first);
    }
    if (!isRefusal(outcome)) return outcome;
    if (!next) break;
    if (gist(outcome) !== gist(refusal)) {
      [kept, refusal] = [changes, outcome];
      tried.clear();
    }
  }
  return refusal;
}

function isRefusal(outcome: Outcome): outcome is ProviderError {
  return kindOf(outcome) === "invalid_request" && !VOIDED_THINKING.test((outcome as AgentError).message);
}

/** A refusal's words, without the request ids and offsets that differ each time. */
function gist({ message }: AgentError): string {
  return message.replace(/[\w-]*\d[\w-]*/g, (word) => (word.length > 3 ? "" : word));
}

function announce(
  { emit, ids, engine }: ModelCaller,
  { route }: Transmission,
  made: Candidate[],
  error: AgentError,
): void {
  const changes = Object.freeze([...new Set(made.map(({ name }) => name))]);
  engine.logger.warn(
    { ...ids, changes },
    `Profile "${route.key}" refused a request, and took it with changes.`,
  );
  emit(
    Object.freeze({
      type: "request_adapted",
      ...ids,
      profile: route.key,
      changes,
      error: toErrorData(error),
    }),
  );
}
