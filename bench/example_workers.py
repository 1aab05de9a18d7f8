"""A new process for each example and side, so that its first run finds no kernel compiled."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from tempfile import TemporaryDirectory

from row import Row
from worker import Message, Worker


class ExampleWorkers:
    def __init__(self, stack: ExitStack, commands: dict[str, list[str]], rows: list[Row]) -> None:
        self._stack = stack
        self._commands = commands
        self._rows = {row.variant: row for row in rows if row.kind == "example"}
        self._started: dict[tuple[str, str], tuple[Worker, Future[Message]]] = {}

    def time(self, row: Row, side: str, seconds: float) -> Message:
        if (row.variant, side) not in self._started:
            self._run_all_once(side)
        worker, first_reply = self._started[row.variant, side]
        if row.first_run:
            return first_reply.result()
        return worker.ask({"row": asdict(row), "side": side, "seconds": seconds})

    def _run_all_once(self, side: str) -> None:
        """Side by side, since a first run is mostly one core compiling."""
        with ThreadPoolExecutor(len(self._rows)) as pool:
            for name, row in self._rows.items():
                cache = self._stack.enter_context(TemporaryDirectory())
                # NVRTC has a cache of its own, which it shares with the driver.
                names = ("OCTAVE_GPU_CACHE", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH")
                settings = dict.fromkeys(names, cache)
                worker = self._stack.enter_context(closing(Worker(self._commands[side], settings)))
                request = {"row": asdict(replace(row, first_run=True)), "side": side, "seconds": 0}
                self._started[name, side] = worker, pool.submit(worker.ask, request)
