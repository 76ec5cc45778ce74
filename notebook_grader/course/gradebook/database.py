"""The gradebook's file: who may read it, its format version, and transactions on it."""

import os
import sqlite3
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from ...errors import UsageError
from ...submission.files.private import GRADEBOOK_ID
from .schema import FORMAT, create_tables

_APPLICATION_ID = int.from_bytes(GRADEBOOK_ID)
_WAIT_SECONDS = 60


class GradebookError(UsageError):
    """The gradebook cannot be read or written. What it held before is intact."""


class Database:
    """Safe to share between threads. It keeps SQLite's rollback journal, since WAL does not work on NFS."""

    def __init__(self, path: Path, *, create: bool, upgrade: Callable[["Database"], None]) -> None:
        """`upgrade` brings a file of format 1 up to date, inside a transaction."""
        self.path = path
        self._lock = threading.RLock()
        if not create and not path.exists():
            raise GradebookError(f"There is no gradebook at {path}. Grade a class first, or name its file.")
        if path.is_file() and path.stat().st_size == 1:  # SQLite would take it for empty, and write over it.
            raise self._not_a_gradebook()
        if not path.exists():
            with suppress(OSError):  # SQLite fails too, and its error is explained.
                path.touch(0o660, exist_ok=False)
                _keep_from_readers(path)
        with self._explained():
            self._connection = _connect(path)
        try:
            with self._explained():  # Rows are read once or twice, so a larger cache would only grow.
                self._connection.execute("PRAGMA cache_size = -512")
            if self._format(create=create) < FORMAT:
                self._upgrade(upgrade)
        except BaseException:
            self.close()
            raise

    def _format(self, *, create: bool) -> int:
        with self.reading() as sql:
            is_new = create and _is_empty(sql)
        with self.writing() if is_new else self.reading() as sql:
            if is_new and _is_empty(sql):  # Another process may have been quicker.
                create_tables(sql)
                sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                sql.execute(f"PRAGMA user_version = {FORMAT}")
            if sql.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise self._not_a_gradebook()
            if (found := sql.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise GradebookError(
                    f"{self.path} has format {found}, and this version reads up to {FORMAT}. "
                    "Upgrade notebook-grader."
                )
        return int(found)

    def _upgrade(self, upgrade: Callable[["Database"], None]) -> None:
        """A file that cannot be written, such as an archived one, is upgraded in memory and only read."""
        is_writable = os.access(self.path, os.W_OK) and os.access(self.path.resolve().parent, os.W_OK)
        if not is_writable:
            with self._explained(), closing(self._connection) as file:
                self._connection = _connect(":memory:")
                file.backup(self._connection)
        with self.writing() as sql:
            if self._format(create=False) < FORMAT:  # Another process may have been quicker.
                upgrade(self)
                sql.execute(f"PRAGMA user_version = {FORMAT}")
        if is_writable:
            _keep_from_readers(self.path)
        else:
            self._connection.execute("PRAGMA query_only = ON")

    def is_at(self, path: Path) -> bool:
        """Whether that is this file or its journal."""
        try:
            return path.with_name(path.name.removesuffix("-journal")).samefile(self.path)
        except (OSError, ValueError):
            return False

    def _not_a_gradebook(self) -> GradebookError:
        return GradebookError(f"{self.path} is not a gradebook of notebook-grader. It was left as it is.")

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing. Inside another transaction, it is part of that one."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection:
                self._connection.execute(begin)
                yield self._connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_gradebook() from None
            advice = {
                sqlite3.SQLITE_BUSY: " Another program holds it, or its file system has no working locks.",
                sqlite3.SQLITE_CANTOPEN: " It must be a file in a folder that you may write to.",
                sqlite3.SQLITE_READONLY: " You need the right to write to it and to its folder.",
            }
            raise GradebookError(
                f"The gradebook {self.path} cannot be used: {error}.{advice.get(code, '')}"
            ) from error

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)


def _keep_from_readers(path: Path) -> None:
    """Let only those read the file who may also write to it: it holds hidden tests and everyone's grades."""
    with suppress(OSError):  # Only its owner may change this, and some file systems have no modes.
        mode = stat.S_IMODE(path.stat().st_mode)
        for write, everything in ((stat.S_IWGRP, stat.S_IRWXG), (stat.S_IWOTH, stat.S_IRWXO)):
            if not mode & write:
                mode &= ~everything
        path.chmod(mode)


def _is_empty(sql: sqlite3.Connection) -> bool:
    return sql.execute("SELECT 1 FROM sqlite_master").fetchone() is None
