"""The programs of bench/octave/programs/job_program.m, each written once for every library.

A grid's last axis is Octave's first. Matrices that are multiplied have Octave's shapes.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import ModuleType

import cupy
import jax
import jax.numpy as jnp
import numpy

from peers.data import jitted
from peers.job import Array, Job, require
from row import Kind, Row

ALL, HEAD, TAIL = slice(None), slice(-1), slice(1, None)
Place = tuple[slice | int, ...]


class Typed:
    """CuPy or NumPy, which run a loop statement by statement and assign in place."""

    def __init__(self, module: ModuleType) -> None:
        self.np = module

    def bind(self, program: Callable[..., Array], arrays: list[Array]) -> Callable[[], Array]:
        return partial(program, *map(self.np.asarray, arrays))

    def repeat(self, steps: int, advance: Callable[[Array, Array], Array], state: Array) -> Array:
        for step in range(1, steps + 1):
            state = advance(step, state)
        return state

    def put(self, array: Array, place: Place, values: Array) -> Array:
        array[place] = values
        return array

    def add(self, array: Array, place: Place, values: Array) -> Array:
        array[place] += values
        return array

    def sine(self, angle: Array) -> Array:
        return numpy.float32(numpy.sin(angle))

    def normal(self, step: Array, count: int) -> Array:
        return self.np.random.standard_normal(count)


class Traced(Typed):
    """JAX, which compiles the program with its loop."""

    def bind(self, program: Callable[..., Array], arrays: list[Array]) -> Callable[[], Array]:
        def precise(*arguments: Array) -> Array:
            # By default JAX rounds the factors of a single product to TF32, unlike the others.
            with jax.default_matmul_precision("highest"):
                return program(*arguments)

        return jitted(precise, *map(jnp.asarray, arrays))

    def repeat(self, steps: int, advance: Callable[[Array, Array], Array], state: Array) -> Array:
        return jax.lax.fori_loop(1, steps + 1, advance, state)

    def put(self, array: Array, place: Place, values: Array) -> Array:
        return array.at[place].set(values)

    def add(self, array: Array, place: Place, values: Array) -> Array:
        return array.at[place].add(values)

    def sine(self, angle: Array) -> Array:
        return jnp.sin(angle).astype("float32")

    def normal(self, step: Array, count: int) -> Array:
        return jax.random.normal(jax.random.key(step), (count,))


def mandelbrot(lib: Typed, steps: int, c: Array) -> Array:
    def advance(_: Array, state: Array) -> Array:
        orbit, bounded = state
        orbit = orbit * orbit + c
        return orbit, bounded + (abs(orbit) <= 2)

    return lib.repeat(steps, advance, (c, lib.np.ones(c.shape)))[1]


def fdtd(lib: Typed, steps: int, start: Array) -> Array:
    courant = 0.5

    def advance(step: Array, fields: Array) -> Array:
        electric, mag_x, mag_y = fields
        mag_x = lib.add(mag_x, (HEAD, ALL), -courant * (electric[1:] - electric[:-1]))
        mag_y = lib.add(mag_y, (ALL, HEAD), courant * (electric[:, 1:] - electric[:, :-1]))
        curl = mag_y[1:, 1:] - mag_y[1:, :-1] - mag_x[1:, 1:] + mag_x[:-1, 1:]
        electric = lib.add(electric, (TAIL, TAIL), courant * curl)
        return lib.add(electric, (19, 19), lib.sine(step / 10)), mag_x, mag_y

    fields = (start.copy(), lib.np.zeros_like(start), lib.np.zeros_like(start))
    return lib.repeat(steps, advance, fields)[0]


def heat(lib: Typed, steps: int, start: Array) -> Array:
    def advance(_: Array, cube: Array) -> Array:
        around = cube[1:-1, 1:-1, :-2] + cube[1:-1, 1:-1, 2:] + cube[1:-1, :-2, 1:-1]
        around = around + cube[1:-1, 2:, 1:-1] + cube[:-2, 1:-1, 1:-1] + cube[2:, 1:-1, 1:-1]
        inside = (slice(1, -1),) * 3
        return lib.put(cube, inside, 0.4 * cube[inside] + 0.1 * around)

    return lib.repeat(steps, advance, start.copy())


def boltzmann(lib: Typed, steps: int, start: Array) -> Array:
    moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
    shares = [4 / 9, *[1 / 9] * 4, *[1 / 36] * 4]
    move_x, move_y = lib.np.asarray(moves, "float32").T.reshape(2, 9, 1, 1)

    def advance(_: Array, fluid: Array) -> Array:
        density = fluid.sum(0)
        flow_x = (fluid * move_x).sum(0) / density
        flow_y = (fluid * move_y).sum(0) / density
        streamed = []
        for way, (x, y) in enumerate(moves):
            along = 3 * (x * flow_x + y * flow_y)
            expansion = 1 + along + 0.5 * along**2 - 1.5 * (flow_x**2 + flow_y**2)
            collided = fluid[way] - 1.2 * (fluid[way] - shares[way] * density * expansion)
            streamed.append(lib.np.roll(collided, (y, x), (0, 1)))
        return lib.np.stack(streamed)

    return lib.repeat(steps, advance, start)


def forces(lib: Typed, _: int, places: Array) -> Array:
    gap_x, gap_y, gap_z = (axis[:, None] - axis for axis in places)
    strength = (gap_x**2 + gap_y**2 + gap_z**2 + 0.01) ** -1.5
    return lib.np.stack([(gap * strength).sum(0) for gap in (gap_x, gap_y, gap_z)])


def kmeans(lib: Typed, steps: int, points: Array) -> Array:
    clusters = min(64, len(points) // 8)

    def advance(_: Array, centres: Array) -> Array:
        nearest = ((centres**2).sum(1) - 2 * (points @ centres.T)).argmin(1)
        belongs = (nearest[:, None] == lib.np.arange(clusters)).astype("float32")
        return belongs.T @ points / lib.np.maximum(belongs.sum(0), 1)[:, None]

    return lib.repeat(steps, advance, points[:clusters])


def monte_carlo(lib: Typed, steps: int, start: Array) -> Array:
    def advance(step: Array, state: Array) -> Array:
        prices, summed = state
        prices = prices * lib.np.exp(1e-4 + 0.01 * lib.normal(step, len(start)))
        return prices, summed + prices

    summed = lib.repeat(steps, advance, (start, lib.np.zeros_like(start)))[1]
    return lib.np.maximum(summed / steps - 100, 0).mean()


def denoise(lib: Typed, steps: int, noisy: Array) -> Array:
    roll = lib.np.roll

    def cleaned(dual_x: Array, dual_y: Array) -> Array:
        return noisy - 0.1 * (dual_x - roll(dual_x, 1, 1) + dual_y - roll(dual_y, 1, 0))

    def advance(_: Array, duals: Array) -> Array:
        clean = cleaned(*duals)
        drop_x, drop_y = clean - roll(clean, -1, 1), clean - roll(clean, -1, 0)
        damping = 1 + 2.5 * lib.np.sqrt(drop_x**2 + drop_y**2)
        return (duals[0] + 2.5 * drop_x) / damping, (duals[1] + 2.5 * drop_y) / damping

    # The last step's image is made outside the loop, or JAX would store one at every step.
    zero = lib.np.zeros_like(noisy)
    return cleaned(*lib.repeat(steps - 1, advance, (zero, zero)))


def split_step(lib: Typed, steps: int, start: Array, propagator: Array) -> Array:
    def advance(_: Array, wave: Array) -> Array:
        turned = wave * lib.np.exp(0.01j * abs(wave) ** 2)
        return lib.np.fft.ifft2(propagator * lib.np.fft.fft2(turned))

    return lib.repeat(steps, advance, start)


def network(lib: Typed, steps: int, samples: Array, wanted: Array, *layers: Array) -> Array:
    rate = 0.1

    def advance(_: Array, weights: Array) -> Array:
        first, second = weights
        hidden = lib.np.maximum(samples @ first, 0)
        scores = hidden @ second
        odds = lib.np.exp(scores - scores.max(1, keepdims=True))
        miss = (odds / odds.sum(1, keepdims=True) - wanted) / len(samples)
        first = first - rate * (samples.T @ ((miss @ second.T) * (hidden > 0)))
        return first, second - rate * (hidden.T @ miss)

    return lib.repeat(steps, advance, layers)[0]


PROGRAMS: dict[str, Callable[..., Array]] = {
    "mandelbrot": mandelbrot,
    "fdtd": fdtd,
    "heat": heat,
    "boltzmann": boltzmann,
    "forces": forces,
    "kmeans": kmeans,
    "monte_carlo": monte_carlo,
    "denoise": denoise,
    "split_step": split_step,
    "network": network,
}


def starting_arrays(row: Row) -> list[Array]:
    # On the host and from one seed, so that NumPy can be given the same.
    draw = partial(numpy.random.default_rng(1).random, dtype="float32")
    grid = row.shape[::-1]
    match row.variant:
        case "mandelbrot":
            across, down = numpy.linspace(-2, 1, grid[0]), numpy.linspace(-1.5, 1.5, grid[1])
            return [across[:, None] + 1j * down]
        case "boltzmann":
            return [0.1 + 1e-3 * draw((9, *grid))]
        case "kmeans":
            return [draw(row.shape)]
        case "monte_carlo":
            return [numpy.full(grid, 100.0)]
        case "network":
            samples, features = row.shape
            hidden = samples
            layers = [draw((features, hidden)) / features, draw((hidden, 10)) / hidden]
            return [draw(row.shape), 0.2 * draw((samples, 10)), *layers]
        case "split_step":
            return [draw(grid) + 1j * draw(grid), numpy.exp(1j * draw(grid))]
        case _:
            return [draw(grid)]


def bound(row: Row, lib: Typed) -> Callable[[], Array]:
    return lib.bind(partial(PROGRAMS[row.variant], lib, row.steps), starting_arrays(row))


def program_job(row: Row, library: str) -> Job:
    lib = Traced(jnp) if library == "JAX" else Typed(cupy)

    def check(timed: Array) -> None:
        require(
            "the number of results that are not finite", int((~lib.np.isfinite(timed)).sum()), 0
        )
        # The draws of Monte Carlo differ, so it takes many paths and six standard errors.
        is_random = row.variant == "monte_carlo"
        shape = (2**16,) if is_random else tuple(min(size, 48) for size in row.shape)
        small = replace(row, shape=shape, steps=min(row.steps, 10))
        expected = lib.np.asarray(bound(small, Typed(numpy))())
        error = abs(bound(small, lib)() - expected).max() / abs(expected).max()
        limit = 0.05 if is_random else 1e3 * float(numpy.finfo(row.element).eps)
        require("the relative error", float(error), limit)

    return Job(bound(row, lib), check)


JOBS: dict[Kind, Callable[[Row, str], Job]] = {"program": program_job}
