"""The rows of each suite: their sizes, peers and targets."""

from collections.abc import Iterator
from itertools import zip_longest

from row import ELEMENT_BYTES, Element, Row

GIB = 2**27  # doubles
SWEEP_BYTES = 2**26
SWEEPS = 100
ITERATIONS = 200

CUPY = ("CuPy",)
JAX = ("JAX",)
PYTORCH = ("PyTorch",)
KERNEL = ("plain kernel",)
OCTAVE = ("Octave",)

MEANS = [
    (shape, dim) for shape in [(GIB, 1), (16384, 8192), (4, 2**25), (2**25, 4)] for dim in (1, 2)
]

SQUARE = (8192, 8192)
OBLONG = (16384, 8192)
CUBE = (512, 512, 512)
MOVES = {
    "transpose": OBLONG,
    "strided": OBLONG,
    "block": OBLONG,
    "permute_312": CUBE,
    "permute_132": CUBE,
}
# The functions of examples/, and the size that each is given.
EXAMPLES = {
    "conjugate_gradients": 8192,
    "fft_deconvolution": 4096,
    "spectral_pde": 1024,
    "randomised_svd": 4096,
    "ridge_regression": 2048,
    "admm_lasso": 4096,
}

ARRAY_CODE = [
    Row("small_add", (1000, 1), PYTORCH, 1.5, steps=4000),
    Row("typed_axpby", (GIB, 1), PYTORCH, 2.2),
    Row("sliced_jacobi", SQUARE, CUPY, 2.5, steps=SWEEPS),
    Row("product", SQUARE, CUPY, 0.95),
    Row("solve", SQUARE, CUPY, 0.95),
    Row("fft2", SQUARE, CUPY, 0.95),
    Row("fft2", SQUARE, CUPY, 0.95, element="complex"),
    *(Row("move", shape, target_share=0.8, variant=name) for name, shape in MOVES.items()),
    *(
        Row("reduce", OBLONG, target_share=0.8, variant=name, dim=dim)
        for name in ("sum", "max", "any", "vecnorm", "var")
        for dim in (1, 2)
    ),
    Row("reduce", OBLONG, target_share=0.8, variant="norm"),
    *(Row("example", (n,), CUPY, 1, variant=name) for name, n in EXAMPLES.items()),
    *(Row("example", (n,), CUPY, variant=name, first_run=True) for name, n in EXAMPLES.items()),
]

GPU = [
    Row("axpby", (GIB, 1), CUPY, 0.97),
    *(Row("mean", shape, PYTORCH + CUPY, 0.95, 0.9, dim=dim) for shape, dim in MEANS),
    *(Row("mean", shape, JAX, 1.25, 0.9, dim=dim, weighted=True) for shape, dim in MEANS),
    Row("qr", (3, 3, 2**22), JAX, 10),
    Row("qr", (8, 3, 2**21), JAX, 10),
    Row("qr", (16, 16, 2**17), JAX, 8),
    Row("qr", (32, 32, 2**15), JAX, 8),
    Row("qr", (64, 64, 2**13), JAX, 10),
    Row("qr", (256, 16, 2**13), JAX, 200),
    Row("qr", (256, 256, 512), JAX, 10),
    Row("qr", (2**20, 64), PYTORCH, 4),
    Row("qr", (8192, 8192), PYTORCH, 0.97),
    Row("fit", (8, 3, 2**20), target_share=0.5),
    Row("jacobi", (8192, 8192), KERNEL, 6, steps=SWEEPS),
    Row("jacobi", (1024, 1024), KERNEL, 3, steps=SWEEPS),
    Row("jacobi", (256, 256), KERNEL, 6, steps=SWEEPS),
    # A whole solve to 1e-8, beside 100 plain sweeps.
    Row("poisson", (4097, 4097), KERNEL, 1, steps=SWEEPS),
    Row("poisson", (4000, 3000), KERNEL, 1, steps=SWEEPS),
    Row("lsqr", (131072, 1024), CUPY, 2.5, steps=ITERATIONS),
    Row("lsqr", (32768, 4096), CUPY, 2.5, steps=ITERATIONS),
    Row("lsqr", (2**22, 2**20), CUPY, 1.5, steps=ITERATIONS, per_row=16),
    Row("lsqr", (1850, 712), CUPY, 50, steps=ITERATIONS, per_row=5),
    Row("sketch", (131072, 1024), PYTORCH, 1.5),
    Row("upload", (GIB, 1), CUPY, 4),
    Row("download", (GIB, 1), CUPY, 7),
    # A part stays above 32 MiB, so that malloc hands out fresh pages as it does for the whole.
    Row("axpby", (16384, 8192), OCTAVE, 5, host=True, octave_part=1 / 16),
    Row("mean", (16384, 8192), OCTAVE, 5, host=True, dim=1),
    Row("qr", (3, 3, GIB // 9), OCTAVE, 5, host=True, octave_part=1 / 2048),
    Row("jacobi", (8192, 8192), OCTAVE, 5, host=True, steps=SWEEPS, octave_part=1 / 14),
    *ARRAY_CODE,
]

CPU = [
    Row("axpby", (4096, 2048), OCTAVE, 1, host=True),
    Row("mean", (4096, 2048), OCTAVE, 1, host=True, dim=1),
    Row("mean", (4096, 2048), OCTAVE, 1, host=True, dim=2),
    Row("mean", (4096, 2048), OCTAVE, 1, host=True, dim=1, weighted=True),
    Row("qr", (3, 3, 2**18), OCTAVE, 30, host=True, octave_part=1 / 32),
    Row("qr", (8, 3, 2**17), OCTAVE, 30, host=True, octave_part=1 / 16),
    Row("qr", (32, 32, 2048), OCTAVE, 1, host=True),
    Row("qr", (1024, 1024), OCTAVE, 1, host=True),
    Row("jacobi", (1024, 1024), OCTAVE, 5, host=True, steps=SWEEPS),
    Row("lsqr", (4096, 512), OCTAVE, 1, host=True, steps=ITERATIONS),
    Row("lsqr", (2**15, 2**13), OCTAVE, 1, host=True, steps=ITERATIONS, per_row=16),
]

SWEEP_PAGES = [
    *((n, n) for n in range(1, 65)),
    *[(5, 4), (8, 3), (24, 20), (33, 7), (100, 10), (256, 16), (257, 17), (1000, 8), (4096, 32)],
    *[(3, 8), (20, 24), (16, 256), (65, 65), (96, 96), (128, 128), (129, 129), (256, 256)],
]
SWEEP_GRIDS = [
    *((n, n) for n in (33, 127, 255, 257, 513, 1023, 1025, 2049, 2895)),
    *[(4000, 2001), (17, 400001), (400001, 17)],
]
SWEEP_MEAN_SIDES = [1, 2, 3, 7, 33, 255, 2049]


def sweep_rows(element: Element) -> Iterator[Row]:
    count = SWEEP_BYTES // ELEMENT_BYTES[element]
    for length in (count, count - 1):
        yield Row("axpby", (length, 1), element=element)
    for side in SWEEP_MEAN_SIDES:
        for shape in ((side, count // side), (count // side, side)):
            yield from (Row("mean", shape, element=element, dim=dim) for dim in (1, 2))
    for shape in ((3, count // 3), (2049, count // 2049)):
        for dim in (1, 2):
            yield Row("mean", shape, element=element, dim=dim, weighted=True)
    for m, n in SWEEP_PAGES:
        yield Row("qr", (m, n, count // (m * n)), element=element)
    if element != "complex":
        yield from (Row("jacobi", grid, element=element, steps=SWEEPS) for grid in SWEEP_GRIDS)


# Shapes beside the benchmarked ones, to show cliffs: each in every element type.
SWEEP = [list(filter(None, rows)) for rows in zip_longest(*map(sweep_rows, ELEMENT_BYTES))]
