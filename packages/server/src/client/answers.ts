/** The fields that matter here, of any version's `UIMessage`. */
export interface ClientMessage {
  id: string;
  role: string;
  parts: {
    type: string;
    state?: string;
    toolCallId?: string;
    providerExecuted?: boolean;
    approval?: { id: string };
  }[];
}

type Part = ClientMessage["parts"][number];

/** A call can be answered twice: with an approval, and then with its output. */
const keyOf = ({ state, toolCallId }: Part): string => `${state} ${toolCallId}`;

/** Tracks which of the user's approvals and tool outputs have been posted. */
export class Answers {
  readonly #sent = new Set<string>();

  unsentIn({ parts }: ClientMessage): Part[] {
    const isAnswer = ({ state, providerExecuted }: Part): boolean =>
      state === "approval-responded" || (providerExecuted === false && state?.startsWith("output-") === true);
    return parts.filter((part) => isAnswer(part) && !this.#sent.has(keyOf(part)));
  }

  /** The reply as it is posted: its new answers, and only the ids of its other calls. */
  take(message: ClientMessage): ClientMessage {
    const answers = this.unsentIn(message);
    for (const answer of answers) this.#sent.add(keyOf(answer));
    const parts = message.parts.flatMap((part) => {
      const { type, toolCallId, providerExecuted, approval } = part;
      if (answers.includes(part)) return { ...part, input: undefined };
      return toolCallId
        ? { type, toolCallId, providerExecuted, approval: approval && { id: approval.id } }
        : [];
    });
    return { id: message.id, role: message.role, parts };
  }

  /** For when the page has the server's messages again, in which a call that still waits is unanswered. */
  forgetSent(): void {
    this.#sent.clear();
  }
}
