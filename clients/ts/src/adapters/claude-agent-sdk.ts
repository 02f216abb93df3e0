// The Claude Agent SDK's types are matched by shape, so that it need not be installed.
import type { Permit } from "../permit.js";
import { type AdapterOptions, verdictOn } from "./verdict.js";

const questions = new Set(["AskUserQuestion", "ExitPlanMode"]);

type Input = Record<string, unknown>;

export interface ToolUse {
  signal: AbortSignal;
  toolUseID: string;
}

export type PermissionResult =
  { behavior: "allow"; updatedInput?: Input } | { behavior: "deny"; message: string; interrupt?: boolean };

export interface CanUseToolOptions<Use extends ToolUse> extends AdapterOptions {
  /** Gets AskUserQuestion and ExitPlanMode untouched, to put to the person. Without it they are denied. */
  onQuestion?: (tool: string, input: Input, use: Use) => Promise<PermissionResult | null>;
}

/** For `options.canUseTool`. It sees only the calls that Claude's own rules and mode leave open. */
export function canUseTool<Use extends ToolUse = ToolUse>(
  permit: Permit,
  { onQuestion, ...options }: CanUseToolOptions<Use> = {},
): (tool: string, input: Input, use: Use) => Promise<PermissionResult | null> {
  return async (tool, input, use) => {
    if (questions.has(tool)) {
      if (onQuestion) return onQuestion(tool, input, use);
      return { behavior: "deny", message: "This host cannot put questions to the person. Ask in your reply instead." };
    }
    const verdict = await verdictOn(permit, tool, input, { ...options, callId: use.toolUseID, signal: use.signal });
    if (verdict.allowed) return { behavior: "allow", updatedInput: input };
    return { behavior: "deny", message: verdict.message, interrupt: verdict.interrupted };
  };
}

export interface HookInput {
  hook_event_name: string;
  cwd: string;
  tool_name?: string;
  tool_input?: unknown;
}

export interface HookOutput {
  continue?: boolean;
  hookSpecificOutput?: {
    hookEventName: "PreToolUse";
    permissionDecision: "allow" | "deny";
    permissionDecisionReason?: string;
    additionalContext?: string;
  };
}

/** For `options.hooks.PreToolUse`. It sees every call, with its directory, and can pass on a note with a yes. */
export function preToolUse(
  permit: Permit,
  options: AdapterOptions = {},
): (event: HookInput, callId: string | undefined, context: { signal: AbortSignal }) => Promise<HookOutput> {
  return async ({ hook_event_name: event, cwd, tool_name: tool = "", tool_input: input }, callId, { signal }) => {
    if (event !== "PreToolUse" || questions.has(tool)) return {};
    const { allowed, message, interrupted } = await verdictOn(permit, tool, input, { ...options, cwd, callId, signal });
    const decision = allowed
      ? { permissionDecision: "allow" as const, ...(message && { additionalContext: message }) }
      : { permissionDecision: "deny" as const, permissionDecisionReason: message };
    return { continue: !interrupted, hookSpecificOutput: { hookEventName: event, ...decision } };
  };
}
