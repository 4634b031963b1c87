/** Any value that survives `JSON.stringify` unchanged. */
export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/** A JSON object. */
export type JsonObject = { readonly [key: string]: Json };

/** One entry of a conversation. Tool results travel in `user` messages. */
export interface Message {
  /** Who speaks. There is no system role: see `systemPrompt`. */
  role: "user" | "assistant";
  /** The blocks, in order. Never a bare string. */
  content: ContentBlock[];
}

/** A part of a message. Minor releases add types, so pass on the ones that you do not know. */
export type ContentBlock =
  | TextContent
  | ThinkingContent
  | RedactedThinkingContent
  | ImageContent
  | FileContent
  | ToolUseContent
  | ToolResultContent
  | ServerToolUseContent
  | WebSearchToolResultContent
  | UiSurfaceContent;

/** What every block may carry. */
export interface BaseContent {
  /** Vendor data by vendor name. Stored and sent back unchanged. */
  providerMetadata?: Record<string, Record<string, unknown>>;
}

/** Plain text. */
export interface TextContent extends BaseContent {
  type: "text";
  /** The text. A blank block is never sent to a model. */
  text: string;
  /** Makes a block that a hook adds a quote: this is stored in place of the text. See `restore-quotes`. */
  quoteOf?: JsonObject;
}

/** The model's reasoning. It is resent byte for byte until an earlier edit voids it. */
export interface ThinkingContent extends BaseContent {
  type: "thinking";
  /** The reasoning, which may be empty. */
  thinking: string;
  /** The vendor's proof of origin; empty if it gives none. */
  signature: string;
}

/** Reasoning that the vendor encrypted. */
export interface RedactedThinkingContent extends BaseContent {
  type: "redacted_thinking";
  /** Opaque; resent unchanged. */
  data: string;
}

/** Media carried inside the message. */
export interface Base64Source {
  type: "base64";
  media_type: string;
  /** The bytes, in base64. */
  data: string;
  /** The name to show. */
  filename?: string;
}

/** Media that the embedder keeps. The runtime passes the reference on and never resolves it. */
export interface WorkspaceRefSource {
  type: "workspace_ref";
  media_type: string;
  /** The embedder's id for the bytes. */
  attachmentId: string;
  sizeBytes: number;
  /** The name to show. */
  filename?: string;
  /** An image's width in pixels. */
  width?: number;
  /** An image's height in pixels. */
  height?: number;
}

/** Where the bytes of an image or file are. */
export type MediaSource = Base64Source | WorkspaceRefSource;

/** An image. */
export interface ImageContent extends BaseContent {
  type: "image";
  source: MediaSource;
}

/** A document. */
export interface FileContent extends BaseContent {
  type: "file";
  source: MediaSource;
  /** Its text, for models that cannot read the format. */
  extracted_text?: string;
}

/** The model's request to run a tool. */
export interface ToolUseContent extends BaseContent {
  type: "tool_use";
  /** Unique in the model history: an empty, illegal or repeated id is replaced. */
  id: string;
  name: string;
  /** The arguments; always an object. */
  input: Record<string, unknown>;
  /** What the model wrote, if that was no JSON object. `input` is then empty and the tool is not run. */
  unparsedInput?: string;
}

/** The answer to one `tool_use`. */
export interface ToolResultContent extends BaseContent {
  type: "tool_result";
  /** The id of the call that this answers. */
  tool_use_id: string;
  content: string;
  /** True if the call failed or was not run. */
  is_error?: boolean;
  /** Images, files or more text, which follow `content`. */
  contentBlocks?: ContentBlock[];
  /** Makes `content` a quote: this is stored in its place. See `restore-quotes`. */
  quoteOf?: JsonObject;
}

/** A call that the vendor ran on its own side. The runtime neither gates nor runs it. */
export interface ServerToolUseContent extends BaseContent {
  type: "server_tool_use";
  /** The vendor's id for the call. */
  id: string;
  /** The vendor's name for the tool. */
  name: string;
  input: Record<string, unknown>;
}

/** The result of a vendor's web search. */
export interface WebSearchToolResultContent extends BaseContent {
  type: "web_search_tool_result";
  /** The id of the `server_tool_use` that this answers. */
  tool_use_id: string;
  /** Opaque; resent unchanged. */
  content: unknown;
}

/** Something for a client to draw. The runtime stores it and gives it no meaning. */
export interface UiSurfaceContent extends BaseContent {
  type: "ui_surface";
  /** The client's id for the surface. */
  surfaceId: string;
  surfaceType: string;
  title?: string;
  /** Where to draw it. */
  display?: string;
  /** What it shows. */
  data?: Record<string, unknown>;
  /** What the user can do with it. */
  actions?: unknown[];
  /** True once the user has acted on it. */
  completed?: boolean;
}
