"""A child process that answers each line of JSON with another.

Octave and the peers each run in one, so a crash or a hang costs one row.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

Message = dict[str, Any]

TIMEOUT_S = 90


class WorkerError(Exception):
    """The worker reported an error, or died."""


class Worker:
    def __init__(self, command: list[str], settings: dict[str, str] | None = None) -> None:
        self._command = command
        self._environment = {**os.environ, **(settings or {})}
        self._process = self._start()

    def _start(self) -> subprocess.Popen[str]:
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=self._environment,
        )

    def ask(self, request: Message) -> Message:
        if self._process.poll() is not None:
            self._process = self._start()
        watchdog = threading.Timer(TIMEOUT_S, self._process.kill)
        watchdog.start()
        try:
            reply = self._exchange(request)
        finally:
            watchdog.cancel()
        if reply.get("fatal"):
            self.close()
        if "error" in reply:
            raise WorkerError(reply["error"])
        return reply

    def _exchange(self, request: Message) -> Message:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if line.startswith('{"'):
                reply: Message = json.loads(line)
                return reply
            sys.stderr.write(line)
        return {"error": f"the process ended with status {self._process.wait()}"}

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
