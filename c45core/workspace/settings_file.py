# OLD module -> c45core.workspace.settings_reader
from c45core.workspace.settings_reader import ReaderSettings as ReaderSettings
from c45core.workspace.settings_reader import read_settings as read_settings
