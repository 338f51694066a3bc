"""A process that runs references. It is kept from case to case, since importing PyTorch takes seconds."""

import multiprocessing
import os
import signal
import traceback
import warnings
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from belay_cases.results import CannotRun


def _explain(error: BaseException) -> str:
    if isinstance(error, CannotRun):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"the reference needs the Python module {error.name}, which is not installed"
    return f"the reference raised {type(error).__name__}: {error}\n{traceback.format_exc()}"


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")
    # What a reference prints would break up the report, and cases already run side by side.
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(silence, stream)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    while True:
        arguments = connection.recv()
        try:
            from belay_cases.trial import Trial

            if arguments:
                trial = Trial(*arguments)
            connection.send((trial.arguments, trial.name_outputs_without_reference()) if arguments else trial.compare())
        except BaseException as error:  # A reference may call sys.exit.
            connection.send(CannotRun(_explain(error)))


class Worker:
    """Each call raises CannotRun if the reference fails, and starts a new process if it has crashed or hung."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._running: tuple[BaseProcess, Connection] | None = None

    def prepare(self, *arguments: Any) -> tuple[list[str], list[str]]:
        """Takes the arguments of a Trial. Returns those of `belay op`, and the outputs that will not be compared."""
        for_command, uncompared = self._ask(arguments)
        return for_command, uncompared

    def compare(self) -> str:
        return str(self._ask(()))

    def stop(self) -> None:
        if running := self._running:
            self._running = None
            running[0].kill()
            running[0].join()

    def _ask(self, arguments: tuple[Any, ...]) -> Any:
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            self._running = (context.Process(target=_serve, args=(theirs,)), ours)
            self._running[0].start()
            theirs.close()
        process, connection = self._running
        try:
            connection.send(arguments)
            if not connection.poll(self._timeout):
                self.stop()
                raise CannotRun(f"the reference did not end within {self._timeout:g} s; see --timeout")
            reply = connection.recv()
        except (EOFError, OSError):
            self.stop()
            raise CannotRun(f"the reference ended its process, with the status {process.exitcode}") from None
        if isinstance(reply, CannotRun):
            raise reply
        return reply
