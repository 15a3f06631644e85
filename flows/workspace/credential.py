# OLD module -> c45core.workspace.servers
from c45core.workspace.servers import ASKED as ASKED
from c45core.workspace.servers import CREDENTIAL_FILE as CREDENTIAL_FILE
from c45core.workspace.servers import SENT as SENT
from c45core.workspace.servers import USER as USER
from c45core.workspace.servers import chosen_credential as chosen_credential
from c45core.workspace.servers import mlflow_login as mlflow_login
from c45core.workspace.servers import new_credential as new_credential
from c45core.workspace.servers import prepare_credential as prepare_credential
from c45core.workspace.servers import served_credential as served_credential
from c45core.workspace.servers import user_and_password as user_and_password
