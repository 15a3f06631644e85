"""The pages of a month's targets and control group, and the download of a part of the targets."""

import re
from collections.abc import Iterator, Mapping
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.parse import quote

from starlette.responses import Response, StreamingResponse

from c45core.campaign.list_columns import LIST_COLUMNS
from c45core.campaign.record import Campaign, read_campaign
from c45core.engine.database import Database
from c45core.models.document import load_model
from c45core.warehouse.cluster import require_feature
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.list_categories import BLANK
from c45core.workspace.list_filters import COLUMN_PREFIX, OWN_FILTERS, ListQuery, filtered_list
from c45core.workspace.subscriber_status import current_month, is_open
from flows.pages.request import PAGE_ROWS, NotFoundError, PageRequest

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CHUNK_BYTES = 1 << 20


def target_list(request: PageRequest, is_control: bool = False) -> Response:
    settings, query = request.ws.settings, _list_query(request.query)
    with request.warehouse() as db:
        require_feature(db, "analyses")
        campaign = _requested_campaign(db, request)
        with filtered_list(db, campaign, settings.data, query, is_control) as part:
            counts, choices = part.counts(), part.choices()
            pages = max(1, ceil(counts["rows"] / PAGE_ROWS))
            wanted = request.query.get("page", "")
            number = min(max(int(wanted), 1), pages) if re.fullmatch("[0-9]{1,9}", wanted) else 1
            rows = part.page((number - 1) * PAGE_ROWS, PAGE_ROWS)
        vocabulary = load_model(db, campaign.model_version).vocabulary(settings.language, settings.data.names)
        is_past, has_newer = not is_open(db, campaign.month), campaign.month != _newest_list(db)
    # An address without a month always opens the newest list, so that a filter can be bookmarked.
    ordering = {name: request.query.get(name, "") for name in ("month", "sort", "order")}
    return request.page(
        "list",
        month=campaign.month,
        campaign=campaign,
        is_control=is_control,
        is_past=is_past,
        has_newer=has_newer,
        total=campaign.control if is_control else campaign.targets - campaign.withdrawn,
        query=query,
        ordering=ordering,
        kept={**ordering, **query.filters, "words": query.words},
        counts=counts,
        choices=choices,
        rows=rows,
        columns=part.columns,
        list_columns=LIST_COLUMNS,
        label=vocabulary.label,
        categories={name: name.removeprefix(COLUMN_PREFIX) for name in choices if name not in OWN_FILTERS},
        blank=BLANK,
        number=number,
        pages=pages,
        files=request.issued_files().get(campaign.month, {}),
    )


def download_part(request: PageRequest) -> Response:
    """Send the matching targets, in the page's order. They are written as the list's own file is."""
    if (format := request.query.get("format", "csv")) not in MEDIA_TYPES:
        raise NotFoundError("pages_unknown_format")
    with request.warehouse() as db, TemporaryDirectory(prefix="churn-") as folder:
        require_feature(db, "analyses")
        campaign, path = _requested_campaign(db, request), Path(folder, f"part.{format}")
        with filtered_list(db, campaign, request.ws.settings.data, _list_query(request.query)) as part:
            part.write(path, campaign.id_name)
        # The open file outlives its folder, so nothing stays on disk if the download is broken off.
        size, file = path.stat().st_size, path.open("rb")
    name = quote(f"targets-{campaign.month}-part.{format}")
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}", "Content-Length": str(size)}
    return StreamingResponse(_chunks(file), headers=headers, media_type=MEDIA_TYPES[format])


def _list_query(given: Mapping[str, str]) -> ListQuery:
    """Read the address. A form sends every field, and an empty one means "any"."""
    filters = {
        name: value
        for name, value in given.items()
        if value and (name in OWN_FILTERS or name.startswith(COLUMN_PREFIX))
    }
    words, sort = given.get("words", "").strip(), given.get("sort") or "rank"
    return ListQuery(filters, words, sort, given.get("order") == "desc")


def _requested_campaign(db: Database, request: PageRequest) -> Campaign:
    # The month is compared here, so that the address's text never reaches a query.
    month = request.month or _newest_list(db)
    is_stored = any(snapshot.name == month for snapshot in list_snapshots(db))
    if (campaign := read_campaign(db, month) if month and is_stored else None) is None:
        raise NotFoundError("pages_no_list" if request.month else "pages_no_list_yet")
    return campaign


def _newest_list(db: Database) -> str | None:
    listed = {row["month"] for row in db.local.records("campaigns")}
    months = [*(snapshot.name for snapshot in list_snapshots(db)), current_month(db)]
    return next((month for month in reversed(months) if month in listed), None)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
