// Drives the binary named by the first argument with Microsoft's vscode-jsonrpc, as it comes.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { CancellationTokenSource, createMessageConnection } from "vscode-jsonrpc/node";

const sidecar = spawn(process.argv[2], { stdio: ["pipe", "pipe", "inherit"] });
const connection = createMessageConnection(sidecar.stdout, sidecar.stdin);
const bash = (command) => ({ tool: "bash", input: { command } });

const decided = [];
connection.onNotification("permission/decided", (entry) => decided.push(entry.by));

// The person says yes to npm. Any other prompt stays open until its check is cancelled.
const cancellation = new CancellationTokenSource();
connection.onRequest("prompt/ask", (prompt, token) => {
  if (prompt.summary === "npm install") return { decision: "allow", note: "naïve ✓" };
  cancellation.cancel();
  return new Promise((resolve) => token.onCancellationRequested(() => resolve({ decision: "allow" })));
});
connection.listen();

assert.equal((await connection.sendRequest("initialize", { ui: "client", events: true })).protocol, 1);
assert.equal((await connection.sendRequest("permission/check", bash("echo é"))).allowed, true);
assert.equal((await connection.sendRequest("permission/check", bash("npm install"))).note, "naïve ✓");
assert.equal((await connection.sendRequest("permission/check", bash("make"), cancellation.token)).allowed, false);
assert.deepEqual(await connection.sendRequest("grants/list"), { grants: [] });
await assert.rejects(connection.sendRequest("nothing"), { code: -32601 });
await assert.rejects(connection.sendRequest("permission/check", {}), { code: -32602 });
assert.deepEqual(decided, ["read-only", "user", "cancelled"]);

connection.end();
assert.deepEqual(await once(sidecar, "exit"), [0, null]);
console.log("done");
