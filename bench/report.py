"""The benchmark's results as Markdown."""

from dataclasses import dataclass, field

from row import ELEMENT_BYTES, Row


@dataclass
class Result:
    row: Row
    ms: float | None = None
    peer_ms: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def share(self, bandwidth: float) -> float | None:
        """Return our share of `bandwidth`, which is in bytes a second."""
        if self.ms is None or not self.row.traffic or not bandwidth:
            return None
        return self.row.traffic / (self.ms / 1e3) / bandwidth


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def cells(*texts: str) -> str:
    return f"| {' | '.join(texts)} |"


def heading(*titles: str) -> str:
    return f"{cells(*titles)}\n{cells(*['---'] * len(titles))}"


TABLE_HEADING = heading(
    "row", "ours, ms", "fastest peer", "peer, ms", "ratio", "target", "share of copy", "met"
)

LEGEND = (
    "Medians of warm, synchronised wall-clock times; the results timed are checked, except that "
    "everyday rows check ours alone, at a small size, and program rows check each side at a "
    "small size. "
    "Jacobi rows are all sweeps, each counted as three grids of traffic; LSQR rows are one "
    "iteration, set-up included, counted as one read of A, or two with several columns. "
    "A reduction counts as one read, and "
    "a strided slice as reading the rows that it skips. First runs of the examples are single "
    "times, in new processes with empty kernel caches that run side by side."
)


def table_line(result: Result, bandwidth: float) -> str:
    row = result.row
    share = result.share(bandwidth)
    peer = min(result.peer_ms, key=result.peer_ms.__getitem__, default="")
    peer_ms = result.peer_ms.get(peer)
    ratio = peer_ms / result.ms if result.ms and peer_ms else None
    targets = [f"{row.target:g}x"] if row.target else []
    targets += [f"{row.target_share:.0%}"] if row.target_share else []
    verdict = ""
    if (ratio or not row.peers) and not row.first_run:
        verdict = "yes" if (ratio or 0) >= row.target and (share or 0) >= row.target_share else "no"
    return cells(
        row.name,
        number(result.ms),
        peer,
        number(peer_ms),
        f"{number(ratio)}x" if ratio else "",
        ", ".join(targets),
        "" if share is None else f"{share:.0%}",
        "FAILED" if result.errors else verdict,
    )


SWEEP_HEADING = heading("ms, share of copy", *ELEMENT_BYTES)


def sweep_line(results: list[Result], bandwidth: float) -> str:
    """Return one line for the same shape in each element type."""
    texts = dict.fromkeys(ELEMENT_BYTES, "")
    for result in results:
        text = f"{number(result.ms)} {result.share(bandwidth) or 0:.0%}"
        texts[result.row.element] = "FAILED" if result.errors else text
    return cells(results[0].row.name, *texts.values())


def footnotes(results: list[Result]) -> list[str]:
    return [
        f"- {result.row.name} ({result.row.element}): {text}"
        for result in results
        for text in result.notes + result.errors
    ]
