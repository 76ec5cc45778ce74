"""When work is due, and what lateness costs."""

import math
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AwareDatetime, Field

from ..frozen import Frozen
from .dates import read_zone

Percent = Annotated[float, Field(ge=0, le=100)]


class LatePolicy(Frozen):
    """What late work loses, in percent of the assignment's points. The parts add up."""

    percent: Percent = 0
    """Once, however late it is."""
    percent_per_day: Percent = 0
    """For each 24 hours that have begun."""
    percent_per_hour: Percent = 0
    """For each hour that has begun."""
    max_percent: Percent = 100
    """The most that those three take together."""
    grace_minutes: float = Field(default=0, ge=0, le=1e6)
    """Work within this time is not late. Past it, lateness counts from the due date."""
    zero_after_days: float | None = Field(default=None, ge=0, le=1e4)
    """Work that is later than this earns nothing."""

    def cost(self, late_by: timedelta) -> float:
        if late_by <= timedelta(minutes=self.grace_minutes):
            return 0
        if self.zero_after_days is not None and late_by > timedelta(days=self.zero_after_days):
            return 100
        days, hours = (math.ceil(late_by / timedelta(hours=length)) for length in (24, 1))
        cost = self.percent + days * self.percent_per_day + hours * self.percent_per_hour
        return min(cost, self.max_percent)


class Deadline(Frozen):
    due: AwareDatetime
    zone: str = "UTC"
    """The course's: for times that have none, and for showing all."""
    late: LatePolicy = LatePolicy()
    extensions: dict[str, AwareDatetime] = Field(default_factory=dict)
    """Later due dates, by a student's row, LMS id or name."""


def in_utc(moment: datetime, zone: str) -> datetime:
    """Python subtracts two times of one zone as the wall clock shows them, so all are kept in UTC."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=read_zone(zone))).astimezone(UTC)


def on_the_wall(moment: datetime, zone: str) -> str:
    return f"{moment.astimezone(read_zone(zone)):%Y-%m-%d %H:%M %Z}"
