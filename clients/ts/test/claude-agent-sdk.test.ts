import assert from "node:assert/strict";
import { test } from "node:test";
import { canUseTool, preToolUse } from "permit-rpc/claude-agent-sdk";
import { World } from "./world.js";

const use = { signal: new AbortController().signal, toolUseID: "t1" };

test("canUseTool allows, denies with the reason, and denies when it cannot check", async (t) => {
  const world = new World(t);
  world.configure({ rules: [{ action: "deny", command: "npm *", reason: "Use pnpm" }] });
  const can = canUseTool(world.permit());
  assert.deepEqual(await can("Bash", { command: "ls" }, use), { behavior: "allow", updatedInput: { command: "ls" } });
  assert.match(JSON.stringify(await can("Bash", { command: "npm install" }, use)), /"deny".*Use pnpm/);
  const broken = canUseTool(world.permit({ binary: world.script("exit 1") }));
  assert.match(JSON.stringify(await broken("Bash", { command: "ls" }, use)), /"deny".*could not be checked/);
});

test("questions reach the host untouched, and are never answered for the person", async (t) => {
  const permit = new World(t).permit({ mode: "yolo" });
  const can = canUseTool(permit, { onQuestion: async (_, input) => ({ behavior: "allow", updatedInput: { input } }) });
  assert.deepEqual(await can("ExitPlanMode", { a: 1 }, use), { behavior: "allow", updatedInput: { input: { a: 1 } } });
  assert.equal((await canUseTool(permit)("AskUserQuestion", {}, use))?.behavior, "deny");
  const question = { hook_event_name: "PreToolUse", cwd: "/", tool_name: "AskUserQuestion" };
  assert.deepEqual(await preToolUse(permit)(question, "t1", use), {});
});

test("preToolUse passes on a note with a yes, and a reason with a no", async (t) => {
  const world = new World(t);
  const event = { hook_event_name: "PreToolUse", cwd: world.project, tool_name: "Bash", tool_input: "npm test" };
  const noting = preToolUse(world.permit({ onPrompt: () => ({ decision: "allow", note: "Once" }) }));
  assert.deepEqual((await noting(event, "t1", use)).hookSpecificOutput, {
    hookEventName: "PreToolUse",
    permissionDecision: "allow",
    additionalContext: "Note from the user: Once",
  });
  assert.match(JSON.stringify(await preToolUse(world.permit())(event, "t1", use)), /"deny".*Permission denied/);
});
