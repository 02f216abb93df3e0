"""Starts a sidecar when one is needed, and tells each new one what the last one knew."""

import concurrent.futures
import contextlib
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from . import _wire
from ._binary import find_binary
from ._host import Callbacks, Host, Runner
from ._sidecar import Ask, Sidecar
from .errors import PermitError, ProtocolError, RequestError
from .types import PROTOCOL, UI, Mode

StrPath = str | os.PathLike[str]
PathsOf = Callable[[Any], Sequence[StrPath]]

_HANDSHAKE_SECONDS = 10
_CLOSED = "this client is closed. Create a new one."


@dataclass(frozen=True)
class Launch:
    mode: Mode | None = None
    ui: UI | None = None
    root: StrPath | None = None
    config: StrPath | None = None
    binary: StrPath | None = None
    cwd: StrPath | None = None
    env: Mapping[str, str] | None = None


class Supervisor:
    def __init__(self, launch: Launch, session: str, callbacks: Callbacks, runner: Runner) -> None:
        self._session = session
        self.tools: dict[str, Mapping[str, object]] = {}
        self.modes: dict[str, Mode] = {}
        self.hello = {"handover": True, "events": callbacks.on_decision is not None}
        self._launch = launch
        self._callbacks = callbacks
        self._runner = runner
        self._lock = threading.Lock()
        self._sidecar: Sidecar | None = None
        self._owner = os.getpid()
        self._closed = False

    def request(self, method: str, params: Mapping[str, object]) -> Future[Any]:
        with self._lock:
            if self._closed:
                raise PermitError(_CLOSED)
            sidecar = self._own_sidecar()
            if sidecar is None or sidecar.failure:
                sidecar = self._sidecar = self._start()
                self._owner = os.getpid()
        return sidecar.request(method, params)

    def notify(self, method: str) -> None:
        """A notification is not worth starting a sidecar for."""
        if sidecar := self._own_sidecar():
            sidecar.notify(method, {})

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.stop(PermitError(_CLOSED))

    def stop(self, reason: PermitError) -> None:
        """Ends the current sidecar. The next request starts another."""
        if sidecar := self._own_sidecar():
            sidecar.stop(reason)

    def _own_sidecar(self) -> Sidecar | None:
        # A forked child inherits the pipes, but not the threads that serve them.
        return self._sidecar if self._owner == os.getpid() else None

    def _start(self) -> Sidecar:
        launch = self._launch
        env = {**os.environ, **(launch.env or {})}
        binary = os.fspath(launch.binary or find_binary(env))
        ui = launch.ui or ("client" if self._callbacks.on_prompt and not env.get("PERMIT_UI") else None)
        flags = {"mode": launch.mode, "ui": ui, "root": launch.root, "config": launch.config}
        argv = [binary, *(f"--{flag}={os.fspath(value)}" for flag, value in flags.items() if value)]
        host = Host(self._callbacks, self._runner, lambda ask: self._greet(binary, ask), self._remember_mode)
        return Sidecar(argv, launch.cwd, env, host)

    def _greet(self, binary: str, ask: Ask) -> None:
        def mismatch(what: str) -> ProtocolError:
            return ProtocolError(f"{binary} {what}. Install the binary and this package at the same version.")

        try:
            info = ask("initialize", self.hello).result(_HANDSHAKE_SECONDS)
            protocol = info.get("protocol") if isinstance(info, dict) else None
            if protocol != PROTOCOL:
                raise mismatch(f"speaks protocol {protocol}, not {PROTOCOL}")
            for tool in list(self.tools.values()):
                ask("tools/register", tool).result(_HANDSHAKE_SECONDS)
            for session, mode in list(self.modes.items()):
                ask("mode/set", _wire.params(session=session, mode=mode)).result(_HANDSHAKE_SECONDS)
        except concurrent.futures.TimeoutError:
            raise mismatch("did not answer initialize") from None
        except RequestError as error:
            raise mismatch(f"refused to start a session: {error}") from error

    def _remember_mode(self, sidecar: Sidecar) -> None:
        """The person can change the mode in the dialog, and a restart must not undo that."""

        def refresh(session: str) -> None:
            def keep(status: Future[Any]) -> None:
                if not status.exception():
                    self.modes[session] = status.result()["mode"]

            sidecar.request("status", {"session": session}).add_done_callback(keep)

        with contextlib.suppress(PermitError):  # the caller that waits on this sidecar hears of its end
            for session in {self._session, *list(self.modes)}:
                refresh(session)
