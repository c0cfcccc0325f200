"""The real name of a host that the user's SSH config gives an alias."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

_SECONDS = 5


def real_host(alias: str, environ: Mapping[str, str]) -> str:
    """Return the `HostName` that `~/.ssh/config` gives a host, or else the host itself."""
    home = environ.get("HOME") or environ.get("USERPROFILE")
    if not home:
        return alias
    # `-G` prints the settings and connects to nothing; canonical names would ask the DNS.
    config = str(Path(home, ".ssh", "config"))
    command = ["ssh", "-G", "-F", config, "-o", "CanonicalizeHostname=no", "--", alias]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):  # There is no ssh, or no config that it reads.
        return alias
    for line in done.stdout.decode(errors="replace").splitlines():
        name, _, value = line.partition(" ")
        if name == "hostname":
            return value
    return alias
