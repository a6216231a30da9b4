"""Draws the ratios as an SVG with no background, in colours that suit light and dark pages."""

import math
import statistics
from collections.abc import Mapping
from xml.sax.saxutils import escape

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 640, 150, 600, 76, 16
_INK, _FASTER, _SLOWER = "#768390", "#2f81d6", "#d9772b"
_FONT = "system-ui, Helvetica, Arial, sans-serif"


def _text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def draw_chart(ratios: Mapping[str, float], caption: str) -> str:
    """`ratios` are our times over the peer's. The scale is logarithmic, and faster is rightward."""
    speeds = {name.replace("_", " "): 1 / ratios[name] for name in sorted(ratios, key=ratios.get)}
    mean = statistics.geometric_mean(speeds.values())
    # A quarter of a step at each end leaves room for the bars' labels.
    low = min(-0.5, math.log2(min(speeds.values())) - 0.25)
    high = max(1.0, math.log2(max(speeds.values())) + 0.25)
    mean_y = _TOP + _ROW * len(speeds) + _ROW // 2
    bottom = mean_y + _ROW + 2

    def x_of(speed: float) -> float:
        return _LEFT + (math.log2(speed) - low) / (high - low) * (_RIGHT - _LEFT)

    def bar(name: str, speed: float, y: int, style: str = "") -> list[str]:
        start, end = sorted((x_of(1), x_of(speed)))
        colour = _FASTER if speed >= 1 else _SLOWER
        label_x, anchor = (end + 5, "start") if speed >= 1 else (start - 5, "end")
        return [
            _text(_LEFT - 30, y + 12, name, "end", style),
            f'<rect x="{start:.1f}" y="{y + 2}" width="{end - start:.1f}" height="{_ROW - 4}" '
            f'fill="{colour}"/>',
            _text(label_x, y + 12, f"{speed:.2f}", anchor, style),
        ]

    title = "Speed of ported kernels, relative to the fastest OpenCL CPU runtime"
    parts = [
        f"<title>{title}</title>",
        _text(8, 20, title, style=' font-size="15" font-weight="bold"'),
        _text(8, 40, caption),
    ]
    for power in range(math.ceil(low), math.floor(high) + 1):
        x, opacity = x_of(2.0**power), 0.2 if power else 1
        stroke = f'stroke="{_INK}" stroke-opacity="{opacity}"'
        parts.append(f'<path d="M{x:.1f} {_TOP - 4}V{bottom}" {stroke}/>')
        parts.append(_text(x, _TOP - 10, f"{2.0**power:g}\N{MULTIPLICATION SIGN}", "middle"))
    for row, (name, speed) in enumerate(speeds.items()):
        parts += bar(name, speed, _TOP + _ROW * row)
    parts += bar("Geometric mean", mean, mean_y, ' font-weight="bold"')
    size = f'width="{_WIDTH}" height="{bottom + 6}" viewBox="0 0 {_WIDTH} {bottom + 6}"'
    look = f'font-family="{_FONT}" font-size="12" fill="{_INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>'
    return "\n".join([opening, *parts, "</svg>\n"])
