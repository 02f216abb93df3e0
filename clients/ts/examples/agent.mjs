// A small agent loop with a scripted model. Run it in a project: node agent.mjs
import { execSync } from "node:child_process";
import { noticeFor, Permit } from "permit-rpc";

const permit = new Permit({
  onDecision(entry) {
    if (entry.by !== "user") console.log(noticeFor(entry));
  },
});

const bash = permit.guard("bash", (/** @type {{ command: string }} */ { command }) =>
  execSync(command, { encoding: "utf8" }),
);

/**
 * Stands in for a model: it makes tool calls and is told their results.
 * @returns {Generator<{ command: string }, void, string>}
 */
function* model() {
  for (const command of ["echo hello", "touch notes.txt"]) {
    console.log(`the model reads: ${yield { command }}`);
  }
}

const conversation = model();
for (let turn = conversation.next(); !turn.done; ) {
  const { value = "", message } = await bash(turn.value);
  turn = conversation.next(`${value}${message}`.trim());
}
