"""The live view of `hotvent tail`."""

from collections import deque

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from hotvent.client import Client, FeedError
from hotvent.console.output import plain, terminal
from hotvent.console.ticks import hot_list

_ALERTS_SHOWN = 5


def watch(client: Client) -> None:
    """Redraw the hot list and the newest alerts at each tick, for ever."""
    alerts = deque(client.alerts(limit=_ALERTS_SHOWN), _ALERTS_SHOWN)
    shown: list[RenderableType] = [Text("Waiting for the first tick…")]

    def warn(error: FeedError) -> None:
        live.update(Group(*shown, Text(plain(f"Stale, retrying: {error}"), "red")), refresh=True)

    with Live(Group(*shown), console=terminal(), auto_refresh=False) as live:
        for tick in client.ticks(on_break=warn):
            alerts.extendleft([alert for alert in tick.alerts if alert not in alerts])
            lines = [f"{alert.at:%m-%d %H:%M}  {alert.kind:10}  {alert.label}" for alert in alerts]
            shown = [hot_list(tick), *(Text(plain(line), "yellow") for line in lines)]
            live.update(Group(*shown), refresh=True)
