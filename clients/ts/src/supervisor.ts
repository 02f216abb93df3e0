import { findBinary } from "./binary.js";
import { messageOf, PermitError, ProtocolError, RequestError } from "./errors.js";
import { Host } from "./host.js";
import type { PermitOptions } from "./options.js";
import { type Launch, Sidecar } from "./sidecar.js";
import { type InitializeResult, type Mode, protocol, type Status, type ToolDescription } from "./types.js";

const handshakeTimeoutMs = 10_000;

interface Running {
  sidecar: Sidecar;
  ready: Promise<InitializeResult>;
}

/** Starts a sidecar when one is needed, and tells each new one what the last one knew. */
export class Supervisor {
  readonly tools = new Map<string, ToolDescription>();
  readonly modes = new Map<string, Mode>();

  readonly #options: PermitOptions;
  readonly #session: string;
  #running: Running | undefined;
  #closed = false;

  constructor(options: PermitOptions, session: string) {
    this.#options = options;
    this.#session = session;
  }

  async start(): Promise<InitializeResult> {
    return this.#ensureRunning().ready;
  }

  async request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    const { sidecar, ready } = this.#ensureRunning();
    await ready;
    signal?.throwIfAborted();
    const result = await sidecar.request(method, params, signal);
    if (!isWellFormed(method, result)) {
      const error = new ProtocolError(`permit-rpc's answer to ${method} is malformed. Reinstall permit-rpc.`);
      await sidecar.stop(error);
      throw error;
    }
    return result as Result;
  }

  /** A notification is not worth starting a sidecar for. */
  notify(method: string): void {
    this.#running?.sidecar.notify(method);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#running?.sidecar.stop(closedError());
  }

  #ensureRunning(): Running {
    if (this.#closed) throw closedError();
    if (!this.#running || this.#running.sidecar.failure) {
      const launch = launchOf(this.#options);
      const sidecar: Sidecar = new Sidecar(launch, new Host(this.#options, () => this.#rememberMode(sidecar)));
      this.#running = { sidecar, ready: this.#handshake(sidecar, launch.binary) };
    }
    return this.#running;
  }

  async #handshake(sidecar: Sidecar, binary: string): Promise<InitializeResult> {
    const mismatch = (what: string) =>
      new ProtocolError(`${binary} ${what}. Install the permit-rpc binary and this package at the same version.`);
    const timer = setTimeout(() => sidecar.stop(mismatch("did not answer initialize")), handshakeTimeoutMs).unref();
    try {
      const hello = { handover: true, events: this.#options.onDecision !== undefined };
      const info = (await sidecar.request("initialize", hello)) as InitializeResult | undefined;
      if (info?.protocol !== protocol) throw mismatch(`speaks protocol ${info?.protocol}, not ${protocol}`);
      for (const tool of this.tools.values()) await sidecar.request("tools/register", tool);
      for (const [session, mode] of this.modes) await sidecar.request("mode/set", { session, mode });
      return info;
    } catch (error) {
      const known = error instanceof PermitError && !(error instanceof RequestError);
      const failure = known ? error : mismatch(`refused to start a session: ${messageOf(error)}`);
      await sidecar.stop(failure);
      throw failure;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The person can change the mode in the dialog, and a restart must not undo that. */
  #rememberMode(sidecar: Sidecar): void {
    for (const session of new Set([this.#session, ...this.modes.keys()])) {
      sidecar
        .request("status", { session })
        .then((status) => this.modes.set(session, (status as Status).mode))
        .catch(() => {}); // the caller that waits on this sidecar hears of its end
    }
  }
}

function launchOf(options: PermitOptions): Launch {
  const env = { ...process.env, ...options.env };
  const { mode, root, config } = options;
  const ui = options.ui ?? (options.onPrompt && !env.PERMIT_UI ? "client" : undefined);
  const args = Object.entries({ mode, ui, root, config }).flatMap(([flag, value]) =>
    value ? `--${flag}=${value}` : [],
  );
  return { binary: options.binary ?? findBinary(env), args, cwd: options.cwd, env };
}

function isWellFormed(method: string, result: unknown): boolean {
  if (typeof result !== "object" || result === null) return false;
  if (method !== "permission/check") return true;
  const { allowed, decision } = result as Record<string, unknown>;
  return (allowed === true && decision === "allow") || (allowed === false && decision === "deny");
}

function closedError(): PermitError {
  return new PermitError("this Permit is closed. Create a new one.");
}
