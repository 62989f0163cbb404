/** An MCP server whose one tool puts its arguments to the user, and returns the answer. */
export const ASKING_SERVER = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const tools = [{ name: "ask", inputSchema: { type: "object" } }];
let callId;
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "desk", version: "1" };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === "tools/list") send({ id, result: { tools } });
  else if (method === "tools/call") {
    callId = id;
    send({ id: "question", method: "elicitation/create", params: params.arguments });
  } else if (!method) send({ id: callId, result: { content: [{ type: "text", text: JSON.stringify(result ?? error) }] } });
  else if (id !== undefined) send({ id, error: { code: -32601, message: method } });
});`;
