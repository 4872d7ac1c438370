"""Opening runs.db: refusing what is not ours, and bringing older formats up to date."""

import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

import aiosqlite

from engine.errors import UserError
from engine.store import schema
from engine.store.locks import Locks
from engine.store.store import Store, cause_of

BUSY_SECONDS = 60
SMALLEST_PAGE = 512


@asynccontextmanager
async def open_store(path: Path | str, *, create: bool = True, write: bool = True) -> AsyncIterator[Store]:
    """Without `create`, a missing file reads as an empty database and stays missing.

    Without `write`, a database of the current format opens with no lock, even on a full disk.
    """
    path = Path(path).expanduser().resolve()
    async with AsyncExitStack() as stack:
        try:
            store = await _open(path, create, write, stack)
        except (sqlite3.Error, OSError) as error:
            raise UserError(f"cannot open {path}: {cause_of(error)}") from None
        stack.push_async_callback(store.flush)
        yield store


async def _open(path: Path, create: bool, write: bool, stack: AsyncExitStack) -> Store:
    locks = Locks(path)
    if not path.exists() and not create:
        memory = await _connect(":memory:", stack)
        await _migrate(memory)
        return Store(path, locks, memory, None)
    if not path.parent.is_dir():
        raise UserError(f"cannot create {path}: there is no folder {path.parent}")
    version = _version(path)
    if not _is_writable(path):
        if not version:
            raise UserError(f"cannot write to {path}: the file or its folder is read-only")
        file = await _connect(_read_only_uri(path), stack)
        is_current = version == len(schema.MIGRATIONS)
        return Store(path, locks, file if is_current else await _migrated_copy(file, stack), None)
    if not write and version == len(schema.MIGRATIONS):
        return Store(path, locks, await _connect_to_read(path, stack), None)

    connections = AsyncExitStack()
    stack.push_async_callback(_close_under_lock, connections, locks)
    async with locks.writing():
        writer = await _connect(path.as_uri(), connections)
        [(mode,)] = await writer.execute_fetchall("PRAGMA journal_mode = WAL")
        if mode != "wal":
            raise UserError(
                f"cannot use {path}: its file system cannot hold a write-ahead log; "
                "name a file on a local disk with --db"
            )
        await writer.execute_fetchall("PRAGMA synchronous = FULL")  # paid work survives a power cut too
        await writer.execute_fetchall("PRAGMA fullfsync = ON")
        if version < len(schema.MIGRATIONS):
            await _migrate(writer)
    reader = await _connect(path.as_uri(), connections)
    await reader.execute_fetchall("PRAGMA query_only = ON")
    stack.push_async_callback(_checkpoint, writer, locks)
    return Store(path, locks, reader, writer)


async def _connect(uri: str, stack: AsyncExitStack) -> aiosqlite.Connection:
    return await stack.enter_async_context(
        aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
    )


async def _connect_to_read(path: Path, stack: AsyncExitStack) -> aiosqlite.Connection:
    connection = await _connect(path.as_uri() + "?mode=ro", stack)
    try:
        await connection.execute_fetchall("PRAGMA user_version")
    except sqlite3.OperationalError:  # no room for the log's index, so nobody can be writing either
        return await _connect(_read_only_uri(path), stack)
    return connection


async def _migrated_copy(file: aiosqlite.Connection, stack: AsyncExitStack) -> aiosqlite.Connection:
    copy = await _connect("", stack)  # SQLite keeps it in a temporary file, which it removes however we end
    await file.backup(copy)
    await _migrate(copy)
    return copy


async def _checkpoint(writer: aiosqlite.Connection, locks: Locks) -> None:
    """Leave the file whole, for whoever copies it, even if a reader is the last to close it."""
    with suppress(OSError, sqlite3.Error):
        async with locks.writing():
            await writer.execute_fetchall("PRAGMA wal_checkpoint(PASSIVE)")


async def _close_under_lock(connections: AsyncExitStack, locks: Locks) -> None:
    """The last connection to close checkpoints. Without a lock it still must close, or the process hangs."""
    async with connections:
        with suppress(OSError):
            async with locks.writing():
                await connections.aclose()


def _is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def _read_only_uri(path: Path) -> str:
    # Without a write-ahead log the file is whole, and reading it as immutable leaves nothing beside it.
    logged = False
    for suffix in ("wal", "journal"):
        with suppress(FileNotFoundError):
            logged |= os.path.getsize(f"{path}-{suffix}") > 0
    return path.as_uri() + ("?mode=ro" if logged else "?immutable=1")


def _version(path: Path) -> int:
    """The format of the file, found without changing it."""
    if path.is_dir():
        raise UserError(f"{path} is a folder, not a database")
    if not path.exists() or path.stat().st_size == 0:
        return 0
    if path.stat().st_size < SMALLEST_PAGE:  # SQLite would take a one-byte file for an empty database
        raise UserError(f"{path} is not a rulehunt database: file is not a database")
    if Path(f"{path}-journal").exists() and Locks(path).folder.exists():
        return 0  # another of our processes is creating it, or was killed while it did
    try:
        with closing(sqlite3.connect(_read_only_uri(path), uri=True, timeout=BUSY_SECONDS)) as connection:
            owner, version, objects = connection.execute(
                """SELECT *, (SELECT count(*) FROM sqlite_master)
                   FROM pragma_application_id, pragma_user_version"""
            ).fetchone()
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path} is not a rulehunt database: {error}") from None
    _check_not_newer(path, version)
    if owner != schema.APPLICATION_ID and (objects or owner or version):
        raise UserError(f"{path} is not a rulehunt database: it belongs to another program")
    return int(version)


def _check_not_newer(path: Path, version: int) -> None:
    if version > len(schema.MIGRATIONS):
        raise UserError(
            f"{path} comes from a newer release (format {version}; this one reads up to "
            f"{len(schema.MIGRATIONS)}): upgrade rulehunt"
        )


async def _migrate(connection: aiosqlite.Connection) -> None:
    """All steps or none. The version is read again, since another process may have been first."""
    try:
        await connection.execute("BEGIN IMMEDIATE")
        [(version,)] = await connection.execute_fetchall("PRAGMA user_version")
        for number, step in enumerate(schema.MIGRATIONS[version:], version + 1):
            for statement in step:
                await connection.execute(statement)
            await connection.execute(f"PRAGMA user_version = {number}")
        await connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        await connection.commit()
    finally:
        await connection.rollback()
