"""Results as text, for the model and for the person."""

import unicodedata

from .types import AuditEntry, CheckResult

_NOTICE_WIDTH = 100


def message_for(result: CheckResult) -> str:
    """What to tell the model: why a call was denied, and the person's note. Empty for a plain yes."""
    denial = "" if result.allowed else f"Permission denied: {result.reason}"
    note = f"Note from the user: {result.note}" if result.note else ""
    return "\n".join(filter(None, (denial, note)))


def notice_for(entry: AuditEntry) -> str:
    """One line about a decision, safe to print on a terminal."""
    call = visible(f"{entry.tool} {entry.summary}".strip())
    if len(call) > _NOTICE_WIDTH:
        call = call[: _NOTICE_WIDTH - 1] + "…"
    return f"{'allowed' if entry.decision == 'allow' else 'denied'} ({entry.by}): {call}"


def visible(text: str) -> str:
    """Spells out control characters, line breaks and bidi marks, so that an agent's text cannot redraw the screen."""
    return "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    if unicodedata.category(character) not in ("Cc", "Cf", "Zl", "Zp"):
        return character
    return "\\n" if character == "\n" else f"\\u{ord(character):04x}"
