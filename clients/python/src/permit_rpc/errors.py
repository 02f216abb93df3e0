"""What is raised when no answer was had. The tool call must then not run."""


class PermitError(Exception):
    """The base of every error of this package."""


class BinaryError(PermitError):
    """The permit-rpc binary is missing, or cannot be started."""


class SidecarError(PermitError):
    """The sidecar ended before it answered. The next call starts a new one."""


class ProtocolError(PermitError):
    """The sidecar does not speak this SDK's protocol."""


class RequestError(PermitError):
    """One request was refused as invalid. The sidecar keeps serving."""

    def __init__(self, message: str, code: int = -32602) -> None:
        super().__init__(message)
        self.code = code
        """The JSON-RPC error code."""
