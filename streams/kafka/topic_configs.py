"""Gives Hotvent's topics their configuration, whoever created them, and verifies it."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

import structlog
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import admin, retried
from hotvent.streams.kafka.topics import Topics, layout

Configs = dict[str, dict[str, str]]
_POLICY, _RETENTION = "cleanup.policy", "retention.ms"
_METADATA_SECONDS = 3


@retried
def align_configs(settings: Settings) -> None:
    """Set what the topics lack. What cannot be set is named, and is an error if it loses state."""
    topics = Topics(settings)
    channels = [Topics(settings, channel.name) for channel in settings.channels]
    owners = {name: own for own in channels for name in own.outputs}
    with admin(settings) as client:
        wanted = layout(settings)
        entries = _entries(client, wanted)
        changes = {
            name: _changes(owners.get(name, topics), name, wanted[name], entries[name])
            for name in wanted
        }
        refused, cause = _alter(client, {name: c for name, c in changes.items() if c})
    if not refused:
        return
    listed = "; ".join(
        f"on {name}: {' '.join(f'{key}={value}' for key, value in sorted(configs.items()))}"
        for name, configs in refused.items()
    )
    advice = f"give this user the AlterConfigs ACL, or have an administrator set {listed}"
    if any(_POLICY in refused.get(name, {}) for name in _internal(topics)):
        raise HotventError(
            f"the topics' settings would lose the workers' state ({cause}); {advice}"
        )
    structlog.get_logger().warning("topics lack settings", cause=cause, advice=advice)


def _internal(topics: Topics) -> list[str]:
    """Return the topics that work under one cleanup policy only."""
    return [topics.state, topics.progress, topics.rows, topics.control, topics.channels]


def _entries(client: KafkaAdminClient, names: Iterable[str]) -> dict[str, Any]:
    """The client drops errors: a topic that is forbidden, or too new for a broker, has no entry."""
    resources = [ConfigResource("TOPIC", name) for name in names]
    deadline = time.monotonic() + _METADATA_SECONDS
    while True:
        entries: dict[str, Any] = client.describe_configs(resources, config_filter="all")["topic"]
        if not (unread := [name for name in entries if not entries[name]]):
            return entries
        if time.monotonic() > deadline:
            raise HotventError(
                f"cannot read the settings of {unread[0]}, so cannot verify that it keeps its "
                "records; give this user the DescribeConfigs ACL on Hotvent's topics"
            )
        time.sleep(0.2)


def _changes(
    topics: Topics, name: str, wanted: Mapping[str, object], entries: Mapping[str, Any]
) -> dict[str, str]:
    """What an operator has set stays, but for the policy and retention that Hotvent promises."""
    have = {key: entry["value"] for key, entry in entries.items()}
    kept = {key for key, entry in entries.items() if "TOPIC" in entry["config_source"]}
    if name in _internal(topics):
        kept.discard(_POLICY)
    if name in topics.outputs:
        kept.discard(_RETENTION)
    if name in topics.inputs and 0 <= int(have[_RETENTION]) < int(str(wanted[_RETENTION])):
        kept.discard(_RETENTION)
    return {k: str(v) for k, v in wanted.items() if k not in kept and str(v) != have.get(k)}


def _alter(client: KafkaAdminClient, changes: Configs) -> tuple[Configs, str]:
    """Return the changes that the broker refused, and why: the client does not raise that."""
    if not changes:
        return {}, ""
    resources = [ConfigResource("TOPIC", name, dict(configs)) for name, configs in changes.items()]
    results = client.alter_configs(resources, raise_on_unknown=False)["topic"]
    refused = {name: configs for name, configs in changes.items() if results[name] != "OK"}
    return refused, next((results[name] for name in refused), "")
