"""The grid of ticks, aligned to midnight in a time zone."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from hotvent.config.values import HOUR


def tick_after(moment: int, every: int, zone: ZoneInfo) -> int:
    """Return the end of the tick that holds `moment`: the first point of the grid after it.

    >>> tick_after(0, 86400, ZoneInfo("Asia/Shanghai")) // 3600
    16
    """
    local = datetime.fromtimestamp(moment, zone)
    elapsed = local.hour * HOUR + local.minute * 60 + local.second
    if every <= HOUR:
        return moment - elapsed % every + every
    # Longer ticks follow the wall clock, so that daylight saving does not move them off midnight.
    wall = timedelta(seconds=elapsed - elapsed % every + every)
    end = datetime.combine(local.date(), time(fold=local.fold), zone) + wall
    return max(int(end.timestamp()), moment + 1)
