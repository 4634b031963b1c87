import { type ReactNode, useState } from "react";

interface Action {
  /** Runs a request, unless one is under way. */
  act(request: () => Promise<unknown>): Promise<void>;
  /** Says why the last one failed. */
  problem: ReactNode;
}

export function useAction(firstFailure = ""): Action {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState(firstFailure);
  return {
    async act(request) {
      if (isBusy) return;
      setBusy(true);
      setFailure("");
      await request().catch((error: Error) => setFailure(error.message));
      setBusy(false);
    },
    problem: failure && (
      <p className="problem" role="alert">
        {failure}
      </p>
    ),
  };
}
