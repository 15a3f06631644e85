"""Loading small files as the flows do: the contract of one load serves the next."""

import pytest

from c45core.errors import InputError
from c45core.ingest.extracts import ingest
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots, snapshot_view


class Loader:
    def __init__(self, db, folder):
        self.db, self.folder = db, folder
        self.contract = Contract(id="id")

    def set(self, **settings):
        self.contract = Contract(**self.contract.model_dump() | settings)
        return self

    def write(self, content, name="2026-03.csv"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, *sources, **options):
        self.last = ingest(self.db, sources, self.contract, **options)
        self.contract = self.last.contract
        return self.last

    def load(self, content, name="2026-03.csv", **options):
        return self.ingest(self.write(content, name), **options)

    def read(self, content, name="2026-03.csv", **options):
        self.load(content, name, **options)
        return self.table()

    def column(self, cells, name="2026-03.csv", delimiter=";"):
        """Load one attribute, `x`, and return its values."""
        rows = [f'{number}{delimiter}"{cell}"' for number, cell in enumerate(cells)]
        return self.read("\n".join([f"id{delimiter}x", *rows]), name)["x"]

    def table(self, names=None):
        """The last load's rows as lists, by the user's names."""
        snapshots = [load.snapshot for load in self.last.loads]
        columns = snapshot_view(self.db, "loaded", snapshots, self.contract, names)
        rows = self.db._connection.sql("from loaded").to_arrow_table().to_pydict()
        return {"id": rows["id"], "label": rows["label"]} | {one.name: rows[one.source] for one in columns}

    def notices(self):
        return {(notice.kind, notice.column): notice for notice in self.last.warnings}

    def state(self):
        tables = self.db._connection.sql("select table_name from duckdb_tables() order by all").fetchall()
        return list_snapshots(self.db), self.db.records("loads"), tables

    def refuses(self, match, content, name="2026-03.csv", **options):
        """Return the error, having checked that nothing changed."""
        source = self.write(content, name) if isinstance(content, str | bytes) else content
        before = self.state()
        with pytest.raises(InputError, match=match) as refusal:
            self.ingest(source, **options)
        assert self.state() == before
        return refusal.value
