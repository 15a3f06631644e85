# OLD module -> c45core.workspace.servers
from c45core.workspace.servers import LOOPBACK as LOOPBACK
from c45core.workspace.servers import MLFLOW_ADDRESS as MLFLOW_ADDRESS
from c45core.workspace.servers import PAGES_ADDRESS as PAGES_ADDRESS
from c45core.workspace.servers import SERVE_ADDRESS as SERVE_ADDRESS
from c45core.workspace.servers import SERVE_LOCK as SERVE_LOCK
from c45core.workspace.servers import bypass_proxies as bypass_proxies
from c45core.workspace.servers import is_served_at as is_served_at
from c45core.workspace.servers import served_address as served_address
