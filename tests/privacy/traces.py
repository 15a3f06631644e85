"""Searching every byte of a folder, without the product's own readers."""

import bz2
import gzip
import io
import lzma
import zipfile

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

UNPACKERS = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
    b"\x28\xb5\x2f\xfd": lambda packed: pa.CompressedInputStream(pa.BufferReader(packed), "zstd").read(),
    b"\x04\x22\x4d\x18": lambda packed: pa.CompressedInputStream(pa.BufferReader(packed), "lz4").read(),
    b"PAR1": lambda packed: str(pq.read_table(io.BytesIO(packed)).to_pydict()).encode(),
}


def contents(data):
    """Yield the bytes, and all that they unpack to."""
    yield data
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from contents(archive.read(name))
    for magic, unpack in UNPACKERS.items():
        if data.startswith(magic):
            yield from contents(unpack(data))


def holds(data, ids):
    spellings = [each.encode(encoding) for each in ids for encoding in ("utf-8", "utf-16-le", "gb18030")]
    return any(spelling in content for content in contents(data) for spelling in spellings)


def traces(folder, ids):
    """Return the files, and the warehouse's tables, that hold any of the ids."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    found = {path.relative_to(folder).as_posix() for path in files if holds(path.read_bytes(), ids)}
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db:
        for (table,) in db.sql("select table_name from duckdb_tables()").fetchall():
            [(text,)] = db.sql(f'select string_agg(rows::varchar) from "{table}" as rows').fetchall()
            found |= {table} if holds((text or "").encode(), ids) else set()
    return found


def query(workspace, sql):
    with duckdb.connect(workspace / "warehouse.duckdb", read_only=True) as db:
        return db.sql(sql).fetchall()
