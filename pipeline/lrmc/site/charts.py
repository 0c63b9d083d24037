"""The site's charts, as inline SVG. Their colours are the style sheet's, so they follow light and dark."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias
from xml.etree import ElementTree

import leather
from markupsafe import Markup

from lrmc.wording import INTERVAL_SDS

Rows: TypeAlias = Sequence[dict[str, Any]]
Points: TypeAlias = list[tuple[float, float]]

_WIDTH, _HEIGHT = 480, 290
_MAIN, _SECOND, _FAINT = "var(--accent)", "var(--second)", "var(--faint)"


def season_chart(weeks: Rows) -> Markup:
    low, rating, high = (
        [(row["week"], row["rating"] + sds * row["rating_sd"]) for row in weeks]
        for sds in (-INTERVAL_SDS, 0, INTERVAL_SDS)
    )
    chart = _chart(low + high, "Week")
    chart.add_line(rating, name="Rating", stroke_color=_MAIN, width=3)
    # There and back, so that the style sheet can fill it.
    chart.add_line([*high, *reversed(low)], name="90% interval", stroke_color="var(--band)")
    chart.add_dots(rating[-1:], name="Now", fill_color=_SECOND, radius=4)
    return _svg(chart, "The rating after each week, with its 90% interval")


def by_season_chart(rows: Rows, lines: dict[str, str], label: str) -> Markup:
    """`lines` gives the column under each line's name."""
    series = {name: [(row["season"], row[column]) for row in rows] for name, column in lines.items()}
    chart = _chart([point for points in series.values() for point in points], None)
    for (name, points), colour in zip(series.items(), (_MAIN, _SECOND), strict=False):
        chart.add_line(points, name=name, stroke_color=colour, width=2.5)
    return _svg(chart, label)


def fit_chart(dots: Rows, fit: dict[str, Any]) -> Markup:
    points = [(dot["margin"], dot["logit"]) for dot in dots]
    heaviest, ends = max(dot["weight"] for dot in dots), (min(points)[0], max(points)[0])
    chart = _chart(points, "Home margin")
    chart.add_dots(
        [(*point, 1 + 4 * math.sqrt(dot["weight"] / heaviest)) for point, dot in zip(points, dots, strict=True)],
        name="Games",
        fill_color=_FAINT,
        radius=lambda dot: round(dot.row[2], 1),
    )
    chart.add_line([(x, fit["slope"] * x + fit["intercept"]) for x in ends], name="Fit", stroke_color=_SECOND, width=3)
    return _svg(chart, "Log-odds of being the better team against the home margin, with the fitted line")


def calibration_chart(tenths: Rows) -> Markup:
    diagonal: Points = [(0, 0), (100, 100)]
    chart = _chart(diagonal, "Forecast, %")
    chart.add_line(diagonal, name="Perfect", stroke_color=_FAINT)
    observed = [(100 * row["predicted"], 100 * row["observed"]) for row in tenths]
    chart.add_dots(observed, name="Home teams won, %", fill_color=_MAIN, radius=5)
    return _svg(chart, "How often the home team won against its forecast chance")


def _chart(extent: Points, x_name: str | None) -> Any:
    chart = leather.Chart()
    xs, ys = zip(*extent, strict=True)
    x_ticks, y_ticks = _ticks(min(xs), max(xs), least_step=1), _ticks(min(ys), max(ys))
    x_scale = _Scale(min(xs), max(*xs, min(xs) + 1))
    chart.set_x_scale(x_scale)
    chart.set_y_scale(_Scale(y_ticks[0], y_ticks[-1]))
    chart.add_x_axis(ticks=list(filter(x_scale.contains, x_ticks)), tick_formatter=_tick_label, name=x_name)
    chart.add_y_axis(ticks=y_ticks, tick_formatter=_tick_label)
    return chart


def _tick_label(value: float, *_position: int) -> str:
    return f"{value:g}"


def _ticks(low: float, high: float, least_step: float = 1e-4) -> list[float]:
    """Round values that span the range in at most about six steps."""
    rough = max((high - low) / 6, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = math.floor(low / step)
    return [round(tick * step, 6) for tick in range(first, max(math.ceil(high / step), first + 1) + 1)]


class _Scale(leather.Scale):  # type: ignore[misc]
    """Leather's own linear scale searches for ticks in decimal arithmetic, which is most of a chart's time."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high

    def contains(self, value: float) -> bool:
        return self.low - 1e-9 <= value <= self.high + 1e-9

    def project(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * (value - self.low) / (self.high - self.low), 1)


def _svg(chart: Any, label: str) -> Markup:
    svg = ElementTree.Element("svg", {"viewBox": f"0 0 {_WIDTH} {_HEIGHT}", "role": "img", "aria-label": label})
    svg.append(chart.to_svg_group(_WIDTH, _HEIGHT))
    return Markup(ElementTree.tostring(svg, encoding="unicode"))
