// Lists and calls both tools with the official TypeScript SDK, and prints what came back.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [target, ...args] = process.argv.slice(2);
const transport = target.startsWith("http://")
  ? new StreamableHTTPClientTransport(new URL(target))
  : new StdioClientTransport({ command: target, args, env: process.env });
const client = new Client({ name: "test", version: "1" });
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(String(error));
await client.connect(transport);
const call = (name, args) => client.callTool({ name, arguments: args });
console.log(
  JSON.stringify({
    tools: (await client.listTools()).tools.map((tool) => tool.name),
    search: await call("web_search", { queries: ["tides"] }),
    fetch: await call("web_fetch", { url: "https://tides.example/" }),
    failure: await call("web_fetch", { url: "tides" }),
    protocolErrors,
  }),
);
await client.close();
