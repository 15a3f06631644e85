"""The registry's refusals, which a command can catch without importing MLflow."""

from c45core.errors import SettingsError


class ForeignModelError(SettingsError):
    """Somebody registered another kind of model under the workspace's model name."""
