"""The order of a checkpoint's writes, cut at points that a real `kill -9` seldom hits."""

import asyncio

from hotvent.agents.checkpoints import Checkpoints

STATES = [
    {},
    {"head/1": b"one", "counts/1": b"x" * 1_200_000},
    {"head/2": b"two", "counts/1": b"x" * 1_200_000, "counts/2": b"y"},
    {"head/3": b"three", "counts/2": b"y"},
]


class Table:
    def __init__(self, changelog=()):
        self.data = {key: value for key, value in dict(changelog).items() if value is not None}
        self.changelog = []

    def send_changelog(self, _, key, value):
        self.changelog.append((key, value))
        return asyncio.sleep(0)


def test_a_changelog_cut_off_anywhere_holds_one_whole_checkpoint():
    table = Table()
    checkpoints = Checkpoints(table, 0, [])
    for offset, state in enumerate(STATES[1:], 1):

        def save(stored, state=state):
            return {name: None if name in stored else part for name, part in state.items()}

        asyncio.run(checkpoints.write("id", offset, save, lambda: asyncio.sleep(0, True)))

    offsets = set()
    for length in range(len(table.changelog) + 1):
        cut = Table(table.changelog[:length])
        restored = Checkpoints(cut, 0, cut.data)
        manifest = restored.manifest()
        assert restored.read(manifest) == STATES[manifest.offset]
        offsets.add(manifest.offset)
    assert offsets == {0, 1, 2, 3}
    assert len(table.data) == 3  # the manifest and the last two parts
