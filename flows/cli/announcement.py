"""What `churn serve` prints once it is ready. This may go to a journal, so it never holds the password."""

import shlex
from collections.abc import Collection, Mapping

from c45core.workspace.folder import Workspace
from c45core.workspace.servers import ASKED, CREDENTIAL_FILE, SENT, USER, chosen_credential
from flows.tracking.store import without_password


def announcement(ws: Workspace, urls: Mapping[str, str], started: Collection[str], credential: str) -> str:
    """`started` names the servers that are the workspace's own, and so require `credential`."""
    schedule, file = ws.settings.schedule, shlex.quote(str(ws.root / CREDENTIAL_FILE))
    prefect_url, mlflow_url = without_password(urls["prefect"]), without_password(urls["mlflow"])
    place, read = (ASKED, f'printf %s "${ASKED}"') if chosen_credential() else (file, f"cat {file}")
    if ":" in credential:
        login = f"The user name and password are in {place}, as user:password."
        user, password = f'"$({read} | cut -d: -f1)"', f'"$({read} | cut -d: -f2-)"'
    else:
        login = f"The user name is {USER}, and the password is in {place}."
        user, password = USER, f'"$({read})"'
    prefect = f"PREFECT_API_URL={prefect_url}"
    if "prefect" in started:
        prefect += f' {SENT}="$({read})"'
        login += f"\n{'':10}Prefect's login page has a single field: paste all of it there."
    facts = {
        "Prefect": prefect_url.rstrip("/").removesuffix("/api"),
        "MLflow": mlflow_url,
        "Pages": urls["pages"],
        "Inbox": ws.inbox,
        "Schedule": f"{schedule.cron} ({schedule.timezone})" if schedule.cron else "none",
        "Trigger": f"{prefect} prefect deployment run 'scheduled/{ws.tracking.model_name}'",
        "Login": login,
    }
    lines = [f"{label:10}{text}" for label, text in facts.items()]
    lines += ["", "For Prefect's and MLflow's own clients, paste this into a shell:", f"  export {prefect}"]
    if "mlflow" in started:
        lines += [
            f"  export MLFLOW_TRACKING_URI={mlflow_url}",
            f"  export MLFLOW_TRACKING_USERNAME={user}",
            f"  export MLFLOW_TRACKING_PASSWORD={password}",
        ]
    return "\n".join([*lines, "Press Ctrl-C to stop the servers."])
