"""What one row of the benchmark is, and the sizes that follow from it."""

from dataclasses import dataclass, replace
from math import prod
from typing import Literal

Kind = Literal[
    "axpby",
    "mean",
    "qr",
    "fit",
    "pages",
    "jacobi",
    "poisson",
    "box",
    "lsqr",
    "sketch",
    "pcg",
    "amg",
    "upload",
    "download",
    "copy",
    "small_add",
    "own_kernel",
    "escape_time",
    "typed_axpby",
    "sliced_jacobi",
    "product",
    "solve",
    "fft2",
    "move",
    "reduce",
    "example",
    "everyday",
    "program",
]
Element = Literal["double", "single", "complex"]

ELEMENT_BYTES: dict[Element, int] = {"double": 8, "single": 4, "complex": 16}
SMALL_COUNT = 2**17
SMALL_SIDE = 64
SMALL_STEPS = 10


def size_text(size: int) -> str:
    is_large_power = size > 2**17 and size.bit_count() == 1
    return f"2^{size.bit_length() - 1}" if is_large_power else str(size)


@dataclass(frozen=True)
class Row:
    """One piece of work. Octave and the peers both receive it as JSON."""

    kind: Kind
    shape: tuple[int, ...]  # column-major, as in Octave
    peers: tuple[str, ...] = ()
    target: float = 0  # the fastest peer's time over ours
    target_share: float = 0  # of copy bandwidth
    element: Element = "double"
    host: bool = False  # host arrays in and out
    dim: int = 0  # the dimension reduced, from 1; 0 for all
    weighted: bool = False  # mean: with weights of the same shape
    steps: int = 1  # sweeps, iterations or small additions
    per_row: int = 0  # LSQR: nonzeros in a row; 0 for a dense matrix
    sides: int = 1  # LSQR: right-hand sides
    octave_part: float = 1  # how much of the last dimension plain Octave is given
    variant: str = ""  # which move, reduction, example, program, page or everyday function
    first_run: bool = False  # example: in a new process, with an empty kernel cache
    compiled: bool = False  # program: called through gpu_compile

    @property
    def name(self) -> str:
        words = ["host" if self.host else "", self.kind, self.variant]
        if self.kind == "fft2":
            words.append("complex" if self.element == "complex" else "real")
        if self.kind == "lsqr":
            words.append("sparse" if self.per_row else "dense")
        words.append("x".join(map(size_text, self.shape[:2])))
        words += [f"x {size_text(pages)}" for pages in self.shape[2:]]
        words += [f"dim {self.dim}" if self.dim else "", "weighted" if self.weighted else ""]
        words.append(f"{self.sides} columns" if self.sides > 1 else "")
        words.append("first run" if self.first_run else "")
        words.append("compiled" if self.compiled else "")
        return " ".join(filter(None, words))

    @property
    def needs_card(self) -> bool:
        return self.kind == "own_kernel"

    @property
    def count(self) -> int:
        return prod(self.shape)

    @property
    def traffic(self) -> int:
        """Bytes of device memory to read and write; 0 where that is not the measure."""
        if self.host:
            return 0
        size = ELEMENT_BYTES[self.element]
        total = self.count * size
        m, n = (*self.shape, 1)[:2]
        match self.kind:
            case "axpby" | "jacobi" | "typed_axpby" | "sliced_jacobi":
                return 3 * total * self.steps
            case "box" if self.variant == "sweeps":
                return 3 * total * self.steps
            case "mean":
                weights = self.count * min(size, 8) if self.weighted else 0
                return total + weights + total // self.shape[self.dim - 1]
            case "qr":
                return total + total // (m * n) * min(m, n) * (m + n)
            case "fit":
                return total + total // (m * n) * (m + n)
            case "lsqr":
                return m * self.per_row * (size + 4) if self.per_row else total * min(self.sides, 2)
            case "reduce":
                return total
            case "move" if self.variant == "strided":
                # Memory is read in sectors, so the rows in between come too.
                return total + total // 2
            case "move" if self.variant == "block":
                return 2 * (m - 2) * (n - 2) * size
            case "copy" | "move":
                return 2 * total
            case _:
                return 0

    def for_plain_octave(self) -> tuple["Row", float]:
        """Return the part that plain Octave is timed on, and the whole over that part."""
        if self.octave_part == 1:
            return self, 1
        last = max(3, round(self.shape[-1] * self.octave_part))
        part = replace(self, shape=(*self.shape[:-1], last), steps=1)
        return part, self.count * self.steps / part.count

    def shrunk(self) -> "Row":
        if self.kind == "program":
            sides = tuple(min(size, SMALL_SIDE) for size in self.shape)
            return replace(self, shape=sides, steps=min(self.steps, SMALL_STEPS))
        shape = list(self.shape)
        if self.kind in ("product", "solve", "move", "example", "everyday", "box", "pcg", "amg"):
            shape = [min(size, SMALL_SIDE) for size in shape]
        elif self.per_row:
            while shape[0] * self.per_row > SMALL_COUNT:
                shape = [size // 2 for size in shape]
        elif len(shape) == 3:
            shape[2] = max(1, min(shape[2], SMALL_COUNT // prod(shape[:2])))
        else:
            while prod(shape) > SMALL_COUNT:
                # A least-squares problem must stay tall, or its condition number changes.
                most_columns = {"lsqr": 256, "sketch": SMALL_SIDE}.get(self.kind, shape[0])
                shape[1 if shape[1] > most_columns else 0] //= 2
        return replace(self, shape=tuple(shape))
