"""The search by id, and a subscriber's page."""

from starlette.responses import RedirectResponse, Response

from c45core.campaign.list_columns import LIST_COLUMNS
from c45core.scores.scorings import latest_scoring, scorings_by_month
from c45core.scores.subscriber import record_in_scoring
from c45core.warehouse.cluster import require_feature
from c45core.workspace.lookup import search_ids, subscriber_history, subscriber_profile
from c45core.workspace.subscriber_status import is_open, subscriber_status
from flows.pages.request import PAGE_ROWS, NotFoundError, PageRequest, link

# Reasons are stored only for the selected. In a larger month, anyone else's take seconds to
# compute, so the page offers a link instead.
MAX_ROWS_FOR_REASONS = 100_000


def search(request: PageRequest) -> Response:
    text = _requested_id(request).strip()
    with request.warehouse() as db:
        require_feature(db, "analyses")
        if subscriber_status(db, text, subscriber_history(db, text)):
            return RedirectResponse(link("subscriber", id=text), 303)
        newest = latest_scoring(db)
        scoring = scorings_by_month(db).get(request.month or (newest.month if newest else ""))
        if scoring is None:
            raise NotFoundError("pages_not_scored")
        matches, is_past = search_ids(db, scoring, text, PAGE_ROWS + 1), not is_open(db, scoring.month)
    return request.page(
        "search",
        month=scoring.month,
        text=text,
        matches=matches[:PAGE_ROWS],
        has_more=len(matches) > PAGE_ROWS,
        is_past=is_past,
    )


def subscriber(request: PageRequest) -> Response:
    """Show today's status, and below it the scores of the chosen month, by default the newest."""
    id, settings = _requested_id(request), request.ws.settings
    with request.warehouse() as db:
        require_feature(db, "analyses")
        history = subscriber_history(db, id)
        if (status := subscriber_status(db, id, history)) is None:
            raise NotFoundError("pages_no_subscriber")
        by_month = {scored.month: scored for scored in history}
        entry = by_month.get(request.month) or by_month.get(status.month) or next(iter(history), None)
        scoring = scorings_by_month(db)[entry.month] if entry else None
        reasons, profile = entry.reasons if entry else [], None
        if scoring and not scoring.is_stale:
            if not reasons and (scoring.rows <= MAX_ROWS_FOR_REASONS or "reasons" in request.query):
                reasons = record_in_scoring(db, scoring, id, settings.data, settings.language).reasons
            profile = subscriber_profile(db, scoring, id, settings.data, settings.language)
    return request.page(
        "subscriber",
        id=id,
        month=status.month,
        status=status,
        list_columns=LIST_COLUMNS,
        is_other_month=bool(entry and request.month not in ("", entry.month)),
        entry=entry,
        history=history,
        scoring=scoring,
        reasons=reasons,
        profile=profile,
    )


def _requested_id(request: PageRequest) -> str:
    if "\0" in (id := request.query.get("id", "")):
        raise NotFoundError("pages_no_subscriber")  # An SQL string cannot hold that character.
    return id
