"""The small parts of the `Detector`'s state, and the check that stored state can be continued."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct, field

from hotvent.analysis.alerts import AlertState
from hotvent.analysis.corrections.corrector import CorrectionState
from hotvent.analysis.parts import FORMAT_VERSION, Part, named_by_content, pack, part_of, unpack
from hotvent.analysis.snapshots import HotTerm
from hotvent.analysis.topics.tracker import TrackerState
from hotvent.analysis.windows.admission import WindowState
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


class IncompatibleState(HotventError):
    """Stored state that this version, or these settings, cannot continue from."""


class _Header(Struct):
    version: int
    meaning: dict[str, str]


class Head(Struct):
    """What is stored whole at every checkpoint."""

    windows: WindowState = field(default_factory=WindowState, name="ledger")
    tracker: TrackerState = field(default_factory=TrackerState)
    alerts: AlertState = field(default_factory=AlertState)
    corrections: CorrectionState = field(default_factory=CorrectionState)
    terms: list[HotTerm] = []
    """As last published."""
    passed: int = 0
    """Every tick up to here is closed, published or not."""
    assigned: int = 0
    """Every article with a lower serial has been published as an assignment."""


def head_parts(head: Head, settings: Settings) -> Iterator[Part]:
    yield named_by_content("header", pack(_Header(FORMAT_VERSION, state_fingerprint(settings))))
    # JSON, unlike MessagePack, keeps the zone of the times in published topics.
    yield named_by_content("head", msgspec.json.encode(head))


def read_head(parts: Mapping[str, bytes], settings: Settings) -> tuple[int, Head]:
    """Return the format version of stored state, and its head."""
    header = unpack(part_of("header", parts) or b"", _Header)
    if header.version > FORMAT_VERSION:
        raise IncompatibleState(
            f"the state has format {header.version}, and this Hotvent reads up to {FORMAT_VERSION}"
        )
    for name, value in state_fingerprint(settings).items():
        if header.meaning[name] != value:
            raise IncompatibleState(
                f"the state was built with {name}={header.meaning[name]}, not {value}"
            )
    return header.version, msgspec.json.decode(part_of("head", parts) or b"", type=Head)


def state_fingerprint(settings: Settings) -> dict[str, str]:
    """Return the settings that must not change while stored state is continued."""
    return {
        "method": settings.method,
        "windows.total": str(settings.windows.total),
        "windows.active": str(settings.windows.active),
    }
