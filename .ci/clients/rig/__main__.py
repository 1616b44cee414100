"""Runs the scenarios, and exits with 1 if any claim fails."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from rig import plugin, scenarios
from rig.clients import CLIENTS
from rig.clients.base import Client
from rig.network import start_loopback
from rig.scenarios import Claims
from rig.scratch import Scratch

SCENARIOS = scenarios.SCENARIOS | plugin.SCENARIOS


def passes(scenario: Callable[[Client], Claims], client: Client) -> bool:
    label = f"{client.name}, {scenario.__name__}"
    has_passed = True
    try:
        for claim, holds in scenario(client):
            print(f"{'ok' if holds else 'FAILED'}: {label}: {claim}", flush=True)
            has_passed &= holds
    except RuntimeError as error:
        print(f"FAILED: {label}: {error}", flush=True)
        return False
    return has_passed


def main() -> int:
    names = [scenario.__name__ for scenario in SCENARIOS]
    parser = argparse.ArgumentParser(prog=".ci/clients/run", description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--client", action="append", choices=CLIENTS, help="default: all")
    parser.add_argument("--scenario", action="append", choices=names, help="default: all")
    parser.add_argument("--keep", action="store_true", help="keep the requests of a good run too")
    options = parser.parse_args()
    start_loopback()

    output = Path(tempfile.mkdtemp(prefix="agi-mcp-clients-")).resolve()
    results = []
    for name in options.client or CLIENTS:
        for scenario, clients in SCENARIOS.items():
            if name in clients and scenario.__name__ in (options.scenario or names):
                scratch = Scratch(output / name / scenario.__name__, options.binary)
                results.append(passes(scenario, CLIENTS[name](scratch)))
    print(f"{sum(results)} of {len(results)} conversations passed.")
    if all(results) and not options.keep:
        shutil.rmtree(output, ignore_errors=True)
    else:
        print(f"Their requests and logs are in {output}")
    return 0 if results and all(results) else 1


sys.exit(main())
