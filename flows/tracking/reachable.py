# OLD module -> flows.tracking.store (require_server takes no health path)
from flows.tracking import store
from flows.tracking.store import ANSWER_SECONDS as ANSWER_SECONDS
from flows.tracking.store import without_password as without_password


def require_server(name: str, url: str, health_path: str) -> None:
    store.require_server(name, url)
