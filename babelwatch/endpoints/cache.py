"""Where replies are kept, so that none is paid for twice."""

import errno
import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.engine.interfaces import DBAPICursor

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
_SELECT = "SELECT completion FROM replies WHERE key = ?"
_INSERT = "INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"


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
        with self._executed(_SELECT, key) as cursor:
            stored = cursor.fetchone()
        return None if stored is None else Completion(**json.loads(stored[0]))

    def put(self, key: str, endpoint: EndpointSettings, snapshot: str, completion: Completion) -> Completion:
        """Store the completion under the endpoint's name. One that is already there stands, and is returned."""
        received = datetime.now(UTC).isoformat(timespec="seconds")
        owner = endpoint.name, isinstance(endpoint, ModelSettings)
        with self._executed(_INSERT, key, *owner, snapshot, received, json.dumps(vars(completion))) as cursor:
            is_new = cursor.rowcount == 1
        return completion if is_new else self.get(key) or completion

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
    def _executed(self, statement: str, *values: object) -> Iterator[DBAPICursor]:
        """On the driver's own cursor, since SQLAlchemy's layers take longer than these statements do."""
        connection = self.open()
        try:
            with closing(connection.connection.cursor()) as cursor:
                cursor.execute(statement.replace("?", "%s") if self._database else statement, values)
                yield cursor
        except connection.dialect.loaded_dbapi.Error as error:
            raise self._plain(error) from None

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sql.exc.DBAPIError as error:
            raise self._plain(error.orig) from None

    def _plain(self, error: BaseException | None) -> Exception:
        if self._database:
            return InputError(f"The cache of replies in BABELWATCH_DATABASE cannot be used: {error}")
        # SQLite reports a used-up quota as a failed write.
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return OSError(errno.ENOSPC, str(error), str(self._path))
        return InputError(
            f"{self._path}, the cache of replies, cannot be used ({error}). Check its permissions, "
            "restore it, or move it away and pay for the replies again."
        )
