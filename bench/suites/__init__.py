"""The suites, put together from each family's rows.

A family lists the package's own FUNCTIONS on the device, the same ON_HOST arrays, ordinary
ARRAY_CODE, and the rows for the CPU back end.
"""

from itertools import zip_longest

from row import ELEMENT_BYTES, Element, Row
from suites import everyday, examples, expr, linalg, ops, programs, runtime, solvers

SWEEP_BYTES = 2**26

GPU = [
    *ops.FUNCTIONS,
    *linalg.FUNCTIONS,
    *solvers.FUNCTIONS,
    *runtime.FUNCTIONS,
    *ops.ON_HOST,
    *linalg.ON_HOST,
    *solvers.ON_HOST,
    *expr.ARRAY_CODE,
    *linalg.ARRAY_CODE,
    *ops.ARRAY_CODE,
    *examples.ARRAY_CODE,
    *everyday.ARRAY_CODE,
    *programs.ARRAY_CODE,
]

CPU = [*ops.CPU, *linalg.CPU, *solvers.CPU]


def sweep_rows(element: Element) -> list[Row]:
    count = SWEEP_BYTES // ELEMENT_BYTES[element]
    sweeps = (ops.sweep_rows, linalg.sweep_rows, solvers.sweep_rows)
    return [row for sweep in sweeps for row in sweep(element, count)]


# Shapes beside the benchmarked ones, to show cliffs: each in every element type.
SWEEP = [list(filter(None, rows)) for rows in zip_longest(*map(sweep_rows, ELEMENT_BYTES))]
