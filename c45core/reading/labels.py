"""Which cells of a label column mean that the subscriber left."""

import re
from collections.abc import Iterable, Sequence

from c45core.errors import InputError
from c45core.reading.names import name_key
from c45core.wording import Message

_LEFT = (
    "yes y true t 1 churn churned churner left lost exited 是 离网 已离网 流失 已流失 ja oui si sí sim да 真"
)
_STAYED = "no n false f 0 stay stayed retained active 否 在网 未离网 未流失 nein non não nee нет 假"
KNOWN_LABELS = dict.fromkeys(_LEFT.split(), 1) | dict.fromkeys(_STAYED.split(), 0)

# Under such a name, "Yes" would mean the opposite.
_NAME_OF_STAYING = re.compile(r"(?<!in)active|retain|retention|stay|renew|在网|留存|续约")


def label_key(text: str) -> str:
    """Normalise a label, so that `True.` is `true` and `1.0` is `1`."""
    return re.sub(r"(?<=\d)[.,]0+$|\.$", "", name_key(text))


def means_staying(column: str) -> bool:
    return _NAME_OF_STAYING.search(name_key(column)) is not None


def mean_the_same(first: str, second: str) -> bool:
    keys = label_key(first), label_key(second)
    return len({KNOWN_LABELS.get(key, key) for key in keys}) == 1


def read_labels(
    source: str, column: str, texts: Iterable[str], positive: str | None
) -> tuple[dict[str, int], str | None]:
    """Return 1 or 0 for each text, and the label of leavers. Both classes must be present."""
    texts = list(dict.fromkeys(texts))
    if not texts:
        return {}, positive
    keys = list(dict.fromkeys(map(label_key, texts)))
    found = ", ".join(f"'{text}'" for text in texts[:8]) + (", ..." if len(texts) > 8 else "")
    listing = Message("quote_values", {"values": found})
    are_known = all(key in KNOWN_LABELS for key in keys)
    count = len({KNOWN_LABELS[key] for key in keys}) if are_known else len(keys)
    if count == 1:
        raise InputError("read_label_one_value", listing, source=source, column=column)
    if count > 2:
        raise InputError(
            "read_label_many_values",
            listing,
            source=source,
            column=column,
            count=count if count < 100 else "100+",
        )
    if positive is None and (not are_known or means_staying(column)):
        raise InputError("read_label_needs_positive", listing, source=source, column=column)
    classes = _classes(keys, are_known, "yes" if positive is None else label_key(positive))
    if classes is None:
        raise InputError(
            "read_label_lacks_positive", listing, source=source, column=column, positive=positive
        )
    labels = {text: classes[label_key(text)] for text in texts}
    return labels, positive or next(text for text in texts if labels[text])


def _classes(keys: Sequence[str], are_known: bool, positive: str) -> dict[str, int] | None:
    if not are_known:
        return {key: int(key == positive) for key in keys} if positive in keys else None
    if KNOWN_LABELS.get(positive) == 1:  # Yes one month and 1 the next
        return {key: KNOWN_LABELS[key] for key in keys}
    # YAML turns an unquoted No into false.
    if positive in keys or (positive == "false" and "no" in keys):
        return {key: 1 - KNOWN_LABELS[key] for key in keys}
    return None
