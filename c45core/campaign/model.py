"""Where registered models import their class from."""

from c45core.models.document import ChurnModel

__all__ = ["ChurnModel"]
