import { Agent, request } from "node:http";

/** The least that any agent must do: serialise each message once, and parse the stream. No checks, hooks or storage. */
export async function limit({ url, protocol, model, workload, onText, runTool }) {
  const { createParser } = await import("eventsource-parser");
  const agent = new Agent({ keepAlive: true });
  const isMessages = protocol === "messages";
  const address = `${url}/v1/${isMessages ? "messages" : "chat/completions"}`;
  const tools = workload.tools.map((tool) => ({ ...tool, input_schema: workload.schema }));
  const head = Buffer.from(
    JSON.stringify({ model, stream: true, tools, messages: workload.history }).slice(0, -2),
  );

  async function step(index, sent) {
    const reply = { text: "", id: undefined };
    const parser = createParser({
      onEvent({ data }) {
        if (data === "[DONE]") return;
        const event = JSON.parse(data);
        const text = isMessages ? event.delta?.text : event.choices[0].delta.content;
        if (text) onText(index, text);
        reply.text += text ?? "";
        reply.id ??= isMessages ? event.content_block?.id : event.choices[0].delta.tool_calls?.[0].id;
      },
    });
    await new Promise((done) => {
      request(address, { method: "POST", agent }, (response) => {
        response.setEncoding("utf8").on("data", parser.feed).on("end", done);
      }).end(Buffer.concat([...sent, Buffer.from("]}")]));
    });
    return reply;
  }

  const open = (index) => {
    const sent = [head];
    const add = (role, content) => sent.push(Buffer.from(`,${JSON.stringify({ role, content })}`));
    return async (prompt) => {
      add("user", prompt);
      for (;;) {
        const { text, id } = await step(index, sent);
        add("assistant", text);
        if (!id) return;
        add("user", [{ type: "tool_result", tool_use_id: id, content: runTool() }]);
      }
    };
  };
  return { open };
}
