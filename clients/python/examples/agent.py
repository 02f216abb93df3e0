"""A small agent loop with a scripted model. Run it in a project: python agent.py"""

import subprocess

from permit_rpc import AuditEntry, Permit, notice_for

# These stand in for a model's tool calls.
TOOL_CALLS = [{"command": "echo hello"}, {"command": "touch notes.txt"}]


def announce(entry: AuditEntry) -> None:
    if entry.by != "user":
        print(notice_for(entry))


with Permit(on_decision=announce) as permit:

    @permit.guard("bash")
    def bash(command: str) -> str:
        return subprocess.run(command, shell=True, capture_output=True, text=True, check=False).stdout

    for arguments in TOOL_CALLS:
        outcome = bash(**arguments)
        print("the model reads:", f"{outcome.value or ''}{outcome.message}".strip())
