# OLD module -> c45core.campaign.list_files
from c45core.campaign.list_files import archive_issued_files as keep_issued  # noqa: F401
from c45core.campaign.list_files import remove_archive_if_unchanged as drop_if_same  # noqa: F401
