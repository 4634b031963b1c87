import type { ReactNode, SyntheticEvent } from "react";
import { get, hasToken, isStatus, setToken } from "./api.js";
import { useAction } from "./use-action.js";

const REFUSED =
  "The server refused that token. It makes a new one each time that it starts: paste the latest.";

export function SignIn({ onDone }: { onDone(): void }): ReactNode {
  const { act, problem } = useAction(hasToken() ? REFUSED : "");

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    setToken(tokenIn(String(new FormData(event.currentTarget).get("token")).trim()));
    void act(() =>
      get("conversations?limit=1").then(onDone, (error) => {
        throw isStatus(error, 401) ? new Error(REFUSED) : error;
      }),
    );
  }

  return (
    <form className="sign-in" onSubmit={submit}>
      <h1>Inspector</h1>
      <label htmlFor="token">Enter the token that the server printed when it started.</label>
      <input id="token" name="token" type="password" autoComplete="off" required />
      {problem}
      <button type="submit" className="primary">
        Open
      </button>
    </form>
  );
}

/** People paste the whole address, or the whole line that was printed. */
function tokenIn(pasted: string): string {
  return new URLSearchParams(pasted.split("#")[1]).get("token") ?? pasted.replace(/^(Token:|Bearer)\s+/i, "");
}
