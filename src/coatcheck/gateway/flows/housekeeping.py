"""What a server does by itself from time to time."""

from coatcheck.gateway.flows.auditing.retention import prune_log
from coatcheck.gateway.flows.erasure.expiry import expire_sessions
from coatcheck.gateway.flows.runtime import Runtime


def keep_house(runtime: Runtime) -> None:
    expire_sessions(runtime.store, runtime.settings.session_days)
    if days := runtime.settings.retention_days:
        prune_log(runtime, "housekeeping", days)
