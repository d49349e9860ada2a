"""Locks that die with their holder, and that a holder may take again: files on one machine, Postgres across many."""

import hashlib
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from filelock import BaseFileLock, FileLock, Timeout

from babelwatch import progress

if TYPE_CHECKING:
    from sqlalchemy import Connection

TABLES = "tables"
_HOME = "home"
_SECONDS_BETWEEN_TRIES = 0.05
_thread = threading.local()


class Locks(Protocol):
    side_by_side: bool
    """Whether runs may work at once. If not, a run holds the whole home, and needs no other lock."""

    def alone(self) -> AbstractContextManager[object]:
        """Keep all runs out."""

    def beside_others(self) -> AbstractContextManager[object]:
        """Keep out whoever wants to be alone."""

    def hold(self, names: Iterable[str]) -> AbstractContextManager[object]:
        """Keep these from the runs beside this one. Take models first, and then endpoints or the tables."""

    def lull(self) -> AbstractContextManager[bool]:
        """Keep the tables and the state as they are if that needs no waiting, and say whether it worked."""

    def claim(self, name: str) -> AbstractContextManager[bool]:
        """Hold the name if nobody does, and say whether that worked."""


class FileLocks:
    side_by_side = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def alone(self) -> Iterator[None]:
        lock = self._home_lock()
        if not _try(lock):
            progress.note(f"Waiting for another run on {self._folder}")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    beside_others = alone

    def hold(self, names: Iterable[str]) -> AbstractContextManager[object]:
        return nullcontext()

    def lull(self) -> AbstractContextManager[bool]:
        return _held_if_free(self._home_lock())

    def claim(self, name: str) -> AbstractContextManager[bool]:
        return _held_if_free(FileLock(self._folder / "dagster" / "claims" / name))

    def _home_lock(self) -> BaseFileLock:
        return FileLock(self._folder / f"{_HOME}.lock", is_singleton=True)


@contextmanager
def _held_if_free(lock: BaseFileLock) -> Iterator[bool]:
    is_held = _try(lock)
    try:
        yield is_held
    finally:
        if is_held:
            lock.release()


def _try(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


class PostgresLocks:
    """Advisory locks on one connection. A process that has lost it fails at its next write, which takes a lock."""

    side_by_side = True

    def __init__(self, address: str) -> None:
        self._address = address

    def alone(self) -> AbstractContextManager[object]:
        return self._wait_for(_HOME)

    def beside_others(self) -> AbstractContextManager[object]:
        return self._wait_for(_HOME, "_shared")

    @contextmanager
    def hold(self, names: Iterable[str]) -> Iterator[None]:
        with ExitStack() as held:
            # In one order everywhere, so that no two runs wait for each other.
            for name in sorted(set(names)):
                held.enter_context(self._wait_for(name))
            yield

    @contextmanager
    def lull(self) -> Iterator[bool]:
        with self.claim(_HOME, "_shared") as has_home, self.claim(TABLES) as has_tables:
            yield has_home and has_tables

    @contextmanager
    def claim(self, name: str, mode: str = "") -> Iterator[bool]:
        with self._session() as session:
            is_held = _call(session, f"pg_try_advisory_lock{mode}", name)
            try:
                yield is_held
            finally:
                if is_held:
                    _call(session, f"pg_advisory_unlock{mode}", name)

    @contextmanager
    def _wait_for(self, name: str, mode: str = "") -> Iterator[None]:
        with self._session() as session:
            if not _call(session, f"pg_try_advisory_lock{mode}", name):
                progress.note(f"Waiting for another run to finish with the {name}")
                # A statement that waits would not notice Ctrl-C or a cancelled run.
                while not _call(session, f"pg_try_advisory_lock{mode}", name):
                    time.sleep(_SECONDS_BETWEEN_TRIES)
            try:
                yield
            finally:
                _call(session, f"pg_advisory_unlock{mode}", name)

    @contextmanager
    def _session(self) -> Iterator["Connection"]:
        """The thread's one connection, which lasts as long as its outermost lock."""
        from babelwatch.store.database import connect

        if hasattr(_thread, "session"):
            yield _thread.session
            return
        with connect(self._address) as _thread.session:
            try:
                yield _thread.session
            finally:
                del _thread.session


def _call(session: "Connection", function: str, name: str) -> bool:
    key = int.from_bytes(hashlib.sha256(f"babelwatch/{name}".encode()).digest()[:7])
    return bool(session.exec_driver_sql(f"SELECT {function}({key})").scalar())
