"""The site's charts, as inline SVG. Their colours are the style sheet's, so they follow light and dark."""

import math
from itertools import groupby
from typing import Any

from markupsafe import Markup, escape

from lrmc.warehouse.reading import Rows
from lrmc.wording import INTERVAL_SDS

type Points = list[tuple[float, float]]

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 16, 14, 42
_TICK_GAP = 42


class Chart:
    def __init__(self, extent: Points, x_name: str, size: tuple[int, int] = (440, 260), whole_x: bool = True) -> None:
        xs, ys = zip(*extent, strict=True)
        self._width, self._height = size
        y_ticks = _ticks(min(ys), max(ys), most_steps=self._height // _TICK_GAP)
        self._xs, self._ys = (min(xs), max(*xs, min(xs) + 1)), (y_ticks[0], y_ticks[-1])
        right, bottom = self._width - _RIGHT, self._height - _BOTTOM
        self._parts = [f'<text class="axis" x="{(_LEFT + right) / 2}" y="{self._height - 6}">{escape(x_name)}</text>']
        for tick in y_ticks:
            y = self._at(0, tick)[1]
            self._parts.append(f'<path class="{"zero" if tick == 0 else "grid"}" d="M{_LEFT} {y}H{right}"/>')
            self._parts.append(f'<text class="end" x="{_LEFT - 6}" y="{y + 4}">{tick:g}</text>')
        for tick in _ticks(*self._xs, most_steps=6, least_step=1 if whole_x else 1e-4):
            if self._xs[0] <= tick <= self._xs[1]:
                self._parts.append(f'<text class="axis" x="{self._at(tick, 0)[0]}" y="{bottom + 18}">{tick:g}</text>')

    def line(self, points: Points, kind: str = "line") -> None:
        self._parts.append(
            f'<path class="{kind}" d="M{"L".join("{} {}".format(*self._at(*point)) for point in points)}"/>'
        )

    def dot(self, x: float, y: float, radius: float = 4, kind: str = "dot") -> None:
        cx, cy = self._at(x, y)
        self._parts.append(f'<circle class="{kind}" cx="{cx}" cy="{cy}" r="{radius:.1f}"/>')

    def team_dot(self, x: float, y: float, team: dict[str, Any]) -> None:
        """static/charts.js colours and names the dots of the teams that the reader asks for."""
        (cx, cy), kind = self._at(x, y), "dot" if team["rank"] <= 25 else "faint"
        self._parts.append(
            f'<circle class="{kind}" cx="{cx}" cy="{cy}" r="4" data-id="{team["team_id"]}">'
            f"<title>{escape(team['team'])}</title></circle>"
        )

    def figure(self, caption: str) -> Markup:
        box, drawing = f"0 0 {self._width} {self._height}", "".join(self._parts)
        svg = f'<svg viewBox="{box}" role="img" aria-label="{escape(caption)}">{drawing}</svg>'
        save = '<button type="button" class="save" hidden>Save image</button>'
        return Markup(f"<figure><figcaption><span>{escape(caption)}</span>{save}</figcaption>{svg}</figure>")

    def _at(self, x: float, y: float) -> tuple[float, float]:
        across, up = ((value - low) / (high - low) for value, (low, high) in ((x, self._xs), (y, self._ys)))
        width, height = self._width - _LEFT - _RIGHT, self._height - _TOP - _BOTTOM
        return round(_LEFT + across * width, 1), round(_TOP + (1 - up) * height, 1)


def season_chart(weeks: Rows) -> Markup:
    low, rating, high = (
        [(row["week"], row["rating"] + sds * row["rating_sd"]) for row in weeks]
        for sds in (-INTERVAL_SDS, 0, INTERVAL_SDS)
    )
    chart = Chart(low + high, "Week")
    chart.line([*high, *reversed(low)], "band")
    chart.line(rating)
    chart.dot(*rating[-1])
    return chart.figure(f"{weeks[-1]['team']}'s rating in {weeks[-1]['season']}, with its 90% range")


def playoff_chart(team: str, published: Rows) -> Markup:
    points = [(row["week"], 100 * row["playoff"]) for row in published]
    chart = Chart([(points[0][0], 0), (points[-1][0], 100)], "Week")
    chart.line(points)
    for point in points:
        chart.dot(*point, radius=3)
    return chart.figure(f"{team}'s playoff chance as we published it, %")


def by_season_chart(rows: Rows, column: str, caption: str) -> Markup:
    """A season that is missing leaves a gap."""
    points = [(row["season"], row[column]) for row in rows]
    chart = Chart(points, "Season")
    for _, run in groupby(enumerate(points), key=lambda each: each[1][0] - each[0]):
        chart.line([point for _, point in run])
    for point in points:
        chart.dot(*point, radius=2.5)
    return chart.figure(caption)


def units_chart(teams: Rows, caption: str) -> Markup:
    points = [(row["offense"], row["defense"]) for row in teams]
    padded = [(x + step, y + step) for x, y in points for step in (-1, 1)]
    chart = Chart(padded, "Offense: further right is better. Defense: higher is better.", (520, 480))
    for row, point in zip(teams, points, strict=True):
        chart.team_dot(*point, row)
    return chart.figure(caption)


def fit_chart(dots: Rows, fit: dict[str, Any]) -> Markup:
    points = [(dot["margin"], dot["logit"]) for dot in dots]
    heaviest, chart = max(dot["weight"] for dot in dots), Chart(points, "Home margin")
    for point, dot in zip(points, dots, strict=True):
        chart.dot(*point, radius=1 + 4 * math.sqrt(dot["weight"] / heaviest), kind="faint")
    chart.line([(x, fit["slope"] * x + fit["intercept"]) for x in (min(points)[0], max(points)[0])])
    return chart.figure("Log-odds of being the better team, by margin")


def calibration_chart(tenths: Rows) -> Markup:
    diagonal: Points = [(0, 0), (100, 100)]
    chart = Chart(diagonal, "Forecast chance, %")
    chart.line(diagonal, "zero")
    for row in tenths:
        chart.dot(100 * row["predicted"], 100 * row["observed"], radius=5)
    return chart.figure("How often the home team won, %")


def _ticks(low: float, high: float, most_steps: int, least_step: float = 1e-4) -> list[float]:
    """Round values that span the range in about `most_steps` or fewer."""
    rough = max((high - low) / most_steps, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = math.floor(low / step)
    return [round(tick * step, 6) for tick in range(first, max(math.ceil(high / step), first + 1) + 1)]
