import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BinaryError, findBinary, PermitError, ProtocolError, SidecarError } from "permit-rpc";
import { packageFolder, unanswered, World } from "./world.js";

const greets = `read _; echo '{"jsonrpc":"2.0","id":1,"result":{"protocol":1}}'; read _`;

const faults: [string, string, typeof PermitError, RegExp][] = [
  ["exits at once", "echo 'bad flag' >&2; exit 2", SidecarError, /status 2.*bad flag/s],
  ["speaks another protocol", `read _; echo '{"id":1,"result":{"protocol":2}}'; read _`, ProtocolError, /protocol 2/],
  ["prints what is not JSON", `${greets}; echo allowed; read _`, ProtocolError, /unexpected output/],
  ["answers nobody", `${greets}; echo '{"id":null,"error":{"code":-32700}}'; read _`, ProtocolError, /-32700/],
  ["says half a yes", `${greets}; echo '{"id":2,"result":{"allowed":"no"}}'; read _`, ProtocolError, /malformed/],
  ["dies in mid-reply", `${greets}; printf '{"id":2,"result":{"allowed":true'`, SidecarError, /status 0/],
  ["will not exit", `${greets}; echo oops; exec sleep 60`, ProtocolError, /oops/],
];

for (const [name, script, kind, message] of faults) {
  test(`a binary that ${name} is an error`, async (t) => {
    const world = new World(t);
    const check = world.permit({ binary: world.script(script) }).check("bash", "ls");
    await assert.rejects(check, kind);
    await assert.rejects(check, { message });
  });
}

test("a missing binary is an error that says what to do", async (t) => {
  const world = new World(t);
  await assert.rejects(world.permit({ binary: `${world.project}/absent` }).check("bash", "ls"), BinaryError);
  await assert.rejects(world.permit({ env: { PERMIT_RPC_BIN: "", PATH: "" } }).check("bash", "ls"), /PERMIT_RPC_BIN/);
});

test("PERMIT_RPC_BIN comes before PATH, whose relative entries do not count", (t) => {
  const world = new World(t);
  const [first, second] = [world.script(""), world.script("")];
  assert.equal(findBinary({ PERMIT_RPC_BIN: first, PATH: dirname(second) }), first);
  assert.equal(findBinary({ PATH: `${relative(".", dirname(first))}:${dirname(second)}` }), second);
});

test("after a crash, the next call finds the same session, mode and tools", async (t) => {
  const world = new World(t);
  const { onPrompt, shown } = unanswered();
  const permit = world.permit({ mode: "plan", onPrompt });
  await permit.setMode("accept-edits");
  await permit.registerTool({ name: "save", edits: true, pathFields: ["to"] });
  await permit.addGrant({ tool: "bash", level: "npm test", scope: "session" });
  const waiting = permit.check("bash", "npm install");
  const prompt = await shown;

  process.kill(world.sidecarPid, "SIGKILL");
  await assert.rejects(waiting, SidecarError);
  assert.equal(prompt.aborted, true);
  assert.equal((await permit.check("save", { to: "a.txt" })).by, "mode");
  assert.equal((await permit.check("bash", "npm test")).by, "grant");
});

test("close ends the sidecar, and fails the calls that wait and those that follow", async (t) => {
  const world = new World(t);
  const { onPrompt, shown } = unanswered();
  const permit = world.permit({ onPrompt });
  const waiting = assert.rejects(permit.check("bash", "npm install"), /closed/);
  await shown;
  await permit.close();
  assert.equal(isRunning(world.sidecarPid), false);
  await waiting;
  await assert.rejects(permit.check("bash", "ls"), PermitError);
});

test("an idle host exits by itself, and its sidecar with it", async (t) => {
  const world = new World(t);
  const host = `new (require("${packageFolder}").Permit)().check("bash", "ls").then((r) => console.log(r.by))`;
  const options = { cwd: world.project, env: world.env, encoding: "utf8", timeout: 60_000 } as const;
  assert.equal(execFileSync(process.execPath, ["-e", host], options), "read-only\n");
  await ended(world.sidecarPid);
});

test("a host that is killed in mid-prompt leaves no sidecar", async (t) => {
  const world = new World(t);
  const onPrompt = "() => new Promise(() => console.log())";
  const script = `new (require("${packageFolder}").Permit)({ onPrompt: ${onPrompt} }).check("bash", "npm install")`;
  const host = spawn(process.execPath, ["-e", script], { cwd: world.project, env: world.env });
  await once(host.stdout, "data");
  host.kill("SIGKILL");
  await ended(world.sidecarPid);
});

async function ended(pid: number): Promise<void> {
  const signal = AbortSignal.timeout(60_000);
  while (isRunning(pid)) await sleep(10, undefined, { signal });
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may reap an orphan that has ended.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
