// A sound agent on the TypeScript SDK. It streams, and throws for every ending but an answer.
import Anthropic from "@anthropic-ai/sdk";

const input_schema = { type: "object", properties: { port: { type: "string" } }, required: ["port"] };
const tools = [
  { name: "get_tide", description: "The next high tide at a port.", input_schema },
  { name: "web_search", type: "web_search_20250305" },
];
const handlers = { get_tide: ({ port }) => `06:12 at ${port}` };
const client = new Anthropic();
const messages = [{ role: "user", content: "When is high tide at Brest?" }];

for (let requests = 1; ; requests++) {
  if (requests > 20) throw new Error("Too many requests");
  const reply = await client.messages
    .stream({ model: "claude-haiku-4-5", max_tokens: 1000, tools, messages })
    .on("text", (text) => process.stdout.write(text))
    .finalMessage();
  if (reply.stop_reason === "end_turn") break;
  if (!["tool_use", "pause_turn"].includes(reply.stop_reason)) throw new Error(reply.stop_reason);
  messages.push({ role: "assistant", content: reply.content });
  const results = reply.content
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({
      type: "tool_result",
      tool_use_id: id,
      content: handlers[name]?.(input) ?? `There is no tool ${name}.`,
      is_error: !(name in handlers),
    }));
  if (results.length) messages.push({ role: "user", content: results });
}
