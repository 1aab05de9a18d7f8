"""The peers' worker: times and checks the job that each line of input asks for."""

import json
import os
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING

from row import Row
from worker import Message

if TYPE_CHECKING:
    from peers.job import Job

# Must precede JAX's import. It shares the card with Octave and the other peers.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["JAX_ENABLE_X64"] = "true"


def sample(run: Callable[[], object], least: int, seconds: float) -> list[float]:
    """Time `run` at least `least` times, and for at least `seconds`."""
    times: list[float] = []
    deadline = perf_counter() + seconds
    while len(times) < least or perf_counter() < deadline:
        start = perf_counter()
        result = run()
        times.append(perf_counter() - start)
        del result  # off the clock, as on the Octave side
    return times


def make_job(row: Row, library: str) -> "Job":
    if row.kind == "example":
        from peers import examples

        return examples.example_job(row)

    from peers import boxes, data, everyday, expr, linalg, ops, programs, runtime, solvers

    data.release_memory()
    jobs = runtime.JOBS | expr.JOBS | ops.JOBS | linalg.JOBS | solvers.JOBS | everyday.JOBS
    jobs |= boxes.JOBS | programs.JOBS
    return jobs[row.kind](row, library)


# The peers are imported late, so that a missing library becomes a reply.
def answer(request: Message) -> Message:
    if not request:
        from peers import data

        return {"versions": data.start()}
    row = Row(**{**request["row"], "shape": tuple(request["row"]["shape"])})
    job = make_job(row, request["side"])
    start = perf_counter()
    result = job.finished()
    first = perf_counter() - start
    job.check(result)
    if row.first_run:
        return {"ms": 1e3 * first, "divisor": 1}
    divisor = job.divisor(result)
    del result
    seconds = median(sample(job.finished, 3, request["seconds"]))
    return {"ms": 1e3 * seconds / divisor, "divisor": divisor}


def main() -> None:
    for line in sys.stdin:
        try:
            reply = answer(json.loads(line))
        except Exception as error:
            text = " ".join(f"{type(error).__name__}: {error}".split())[:400]
            # A fault in a kernel spoils the CUDA context for good.
            reply = {"error": text, "fatal": "illegal" in text.lower()}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
