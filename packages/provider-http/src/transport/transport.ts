export interface HttpRequest {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** The pieces of a POST's body. Without them the request is a GET. */
  readonly body?: readonly Uint8Array[];
  readonly signal: AbortSignal;
}

export interface HttpHead {
  readonly status: number;
  /** With names in lower case. */
  headers(): Record<string, string | undefined>;
  /** Says that the next piece may wait a little, to be read with those after it. */
  allowWait?(): void;
}

/** Takes the next piece of a response's text. Gives true if it needs no more; a throw ends the request. */
export type Sink = (text: string) => boolean;

/** Makes one request, and follows no redirect, which would take the key elsewhere. */
export type Transport = (request: HttpRequest, onHead: (head: HttpHead) => Sink) => Promise<void>;
