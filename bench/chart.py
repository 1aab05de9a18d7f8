"""Draw the ratios in a benchmark's JSON as an SVG bar chart: chart.py bench.json > chart.svg."""

import json
import sys
from math import log10
from pathlib import Path

from report import number

LINE, LABELS, DECADE, MARGIN = 16, 250, 150, 30
SMALLEST, TICKS = 0.5, (1, 3, 10, 30, 100, 300, 1000)


def place(ratio: float) -> float:
    return LABELS + DECADE * log10(max(ratio, SMALLEST) / SMALLEST)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def chart(path: Path) -> str:
    record = json.loads(path.read_text())
    ratios = {
        result["name"]: min(result["peer_ms"].values()) / result["ms"]
        for result in record["results"]
        if result["ms"] and result["peer_ms"] and not result["row"]["host"]
        if not result["row"].get("first_run")
    }
    width, bottom = place(TICKS[-1]) + 2 * MARGIN, MARGIN + LINE * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + MARGIN}"'
        ' font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(width / 2, LINE, "middle", f"Speed over the fastest peer, {record['device']}"),
    ]
    for tick in TICKS:
        parts.append(f'<path d="M{place(tick):.0f} {MARGIN}V{bottom}" stroke="#ddd"/>')
        parts.append(text(place(tick), bottom + LINE, "middle", f"{tick}x"))
    for line, (name, ratio) in enumerate(ratios.items()):
        y, colour = MARGIN + LINE * (line + 0.5), "#2a7ab0" if ratio >= 1 else "#c8553d"
        parts += [
            text(LABELS - 5, y + 4, "end", name),
            f'<path d="M{place(1):.0f} {y:.0f}H{place(ratio):.1f}" stroke="{colour}"'
            ' stroke-width="10"/>',
            text(place(max(ratio, 1)) + 4, y + 4, "start", f"{number(ratio)}x"),
        ]
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart(Path(sys.argv[1])))
