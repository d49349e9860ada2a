"""Where replies are kept, so that none is paid for twice."""

import errno
import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sql

from babelwatch.endpoints.completion import Completion
from babelwatch.errors import InputError
from babelwatch.settings.endpoints import EndpointSettings, ModelSettings
from babelwatch.store.database import connect, create_table

_REPLIES = sql.Table(
    "replies",
    sql.MetaData(),
    sql.Column("key", sql.Text, primary_key=True),
    sql.Column("endpoint", sql.Text, nullable=False),
    # A judge may have the name of a model.
    sql.Column("is_model", sql.Boolean, nullable=False),
    sql.Column("snapshot", sql.Text, nullable=False),
    sql.Column("received", sql.Text, nullable=False),
    # JSON in ASCII, which any database can hold whatever the reply contains.
    sql.Column("completion", sql.Text, nullable=False),
)
_SELECT = sql.select(_REPLIES.c.completion).where(_REPLIES.c.key == sql.bindparam("key"))
_INSERT = _REPLIES.insert()


class ReplyCache:
    """A SQLite file, or a table in the Postgres `database`, made on first use.

    Each `put` is a transaction of its own, which outlives a killed process.
    """

    def __init__(self, path: Path, database: str | None = None) -> None:
        self._path = path
        self._database = database
        self._connection: sql.Connection | None = None

    def open(self) -> sql.Connection:
        """Call it before paying for anything, to learn whether the reply could be kept."""
        if self._connection is None and self._database:
            self._connection = connect(self._database)
            with self._plain_errors():
                create_table(self._connection, _REPLIES)
        if self._connection is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            address = sql.URL.create("sqlite", database=str(self._path))
            engine = sql.create_engine(address, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool)
            with self._plain_errors():
                connection = engine.connect()
                for pragma in ("busy_timeout = 60000", "journal_mode = WAL", "synchronous = NORMAL"):
                    connection.exec_driver_sql(f"PRAGMA {pragma}")
                connection.execute(sql.schema.CreateTable(_REPLIES, if_not_exists=True))
            self._connection = connection
        return self._connection

    def get(self, key: str) -> Completion | None:
        if self._connection is None and not self._database and not self._path.exists():
            return None
        with self._plain_errors():
            stored = self.open().execute(_SELECT, {"key": key}).scalar()
        return None if stored is None else Completion(**json.loads(stored))

    def put(self, key: str, endpoint: EndpointSettings, snapshot: str, completion: Completion) -> Completion:
        """Store the completion under the endpoint's name. One that is already there stands, and is returned."""
        received = datetime.now(UTC).isoformat(timespec="seconds")
        owner = {"endpoint": endpoint.name, "is_model": isinstance(endpoint, ModelSettings)}
        entry = {"key": key, **owner, "snapshot": snapshot, "received": received}
        with self._plain_errors():
            try:
                self.open().execute(_INSERT, {**entry, "completion": json.dumps(vars(completion))})
            except sql.exc.IntegrityError:
                return self.get(key) or completion
        return completion

    def delete_replies_of(self, models: Collection[str], keep: Collection[str]) -> int:
        """Delete what was asked under these models' names, apart from the keys to `keep`, and return how many."""
        with self._plain_errors():
            own = sql.select(_REPLIES.c.key).where(_REPLIES.c.is_model, _REPLIES.c.endpoint.in_(models))
            keys = [{"key": key} for key in self.open().scalars(own).all() if key not in keep]
            if keys:
                self.open().execute(_REPLIES.delete().where(_REPLIES.c.key == sql.bindparam("key")), keys)
        self.close()
        return len(keys)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sql.exc.DBAPIError as error:
            if self._database:
                raise InputError(f"The cache of replies in BABELWATCH_DATABASE cannot be used: {error.orig}") from None
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            # SQLite reports a used-up quota as a failed write.
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise OSError(errno.ENOSPC, str(error.orig), str(self._path)) from None
            raise InputError(
                f"{self._path}, the cache of replies, cannot be used ({error.orig}). Check its permissions, "
                "restore it, or move it away and pay for the replies again."
            ) from None
