"""Whole programs: loops of ordinary array code, which JAX compiles in one piece."""

from dataclasses import replace

from row import Element, Row
from suites.common import CUPY, JAX


def program(
    name: str, shape: tuple[int, ...], steps: int, target: float, element: Element = "single"
) -> Row:
    return Row("program", shape, CUPY + JAX, target, element=element, steps=steps, variant=name)


LARGE = [
    program("mandelbrot", (1000, 1000), 500, 2, "double"),
    program("fdtd", (4096, 4096), 100, 1.8),
    program("heat", (384, 384, 384), 50, 2),
    program("boltzmann", (2048, 2048), 50, 1),
    program("forces", (16384, 3), 1, 1.5),
    program("kmeans", (2**20, 32), 10, 1),
    program("monte_carlo", (2**22,), 250, 2, "double"),
    program("denoise", (4096, 4096), 100, 1.2),
    program("split_step", (2048, 2048), 100, 1.1),
]
SMALL = [
    program("fdtd", (256, 256), 2000, 1.5),
    program("network", (256, 784), 500, 1.2),
    program("split_step", (256, 256), 1000, 1.2),
]

ARRAY_CODE = [
    *LARGE,
    *(replace(row, compiled=True) for row in SMALL),
    # As typed, the interpreter sets their pace, so the peer is the one that is interpreted too.
    *(replace(row, peers=CUPY, target=2) for row in SMALL),
]
