import type { CallToolResult, Client, RequestOptions, Tool } from "@modelcontextprotocol/client";

const annotations = { readOnlyHint: true };

/** How the model reaches a server's resources. */
export const RESOURCE_TOOLS: readonly Tool[] = [
  {
    name: "list_resources",
    description: "Lists this server's resources, such as documents, and the templates for the URIs of more.",
    inputSchema: {
      type: "object",
      properties: { cursor: { type: "string", description: "For the next page." } },
    },
    annotations,
  },
  {
    name: "read_resource",
    description: "Reads a resource of this server, from its list, a template or a link in a result.",
    inputSchema: { type: "object", properties: { uri: { type: "string" } }, required: ["uri"] },
    annotations,
  },
];

export async function callResourceTool(
  client: Client,
  name: string,
  { uri, cursor }: { uri?: string; cursor?: string },
  options: RequestOptions,
): Promise<CallToolResult> {
  if (name === "read_resource") {
    const { contents } = await client.readResource({ uri: uri as string }, options);
    return { content: contents.map((resource) => ({ type: "resource", resource })) };
  }
  const params = cursor ? { cursor } : {};
  const { resources, nextCursor } = await client.request({ method: "resources/list", params }, options);
  // Many servers have resources, and no method for templates.
  const more = cursor ? undefined : await client.listResourceTemplates({}, options).catch(() => undefined);
  return { content: [], structuredContent: { resources, templates: more?.resourceTemplates, nextCursor } };
}
