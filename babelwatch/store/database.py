"""The Postgres database that machines share."""

import sqlalchemy as sql

from babelwatch.errors import InputError

# Unless the server probes it, the connection of a machine that lost power keeps its locks for two hours.
_SESSION = ("tcp_keepalives_idle = 30", "tcp_keepalives_interval = 10", "tcp_keepalives_count = 3")


def connect(address: str) -> sql.Connection:
    """A connection on which each statement is a transaction. No message shows the address, which has a password."""
    if not address.startswith("postgresql+psycopg2://"):
        raise InputError("BABELWATCH_DATABASE must be an address that starts with postgresql+psycopg2://.")
    try:
        connection = sql.create_engine(address, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool).connect()
    except ImportError:
        raise InputError("BABELWATCH_DATABASE needs the `cluster` extra. See docs/cluster.md.") from None
    except sql.exc.OperationalError as error:
        raise InputError(f"BABELWATCH_DATABASE cannot be reached: {str(error.orig).strip()}") from None
    for setting in _SESSION:
        connection.exec_driver_sql(f"SET {setting}")
    return connection


def create_table(connection: sql.Connection, table: sql.Table) -> None:
    """Unless it exists. Of two runs that create it at the same moment, Postgres refuses the slower."""
    try:
        connection.execute(sql.schema.CreateTable(table, if_not_exists=True))
    except (sql.exc.IntegrityError, sql.exc.ProgrammingError):
        if not sql.inspect(connection).has_table(table.name):
            raise
