# OLD module -> c45core.workspace.permissions
from c45core.workspace.permissions import private_workspace as private_workspace
