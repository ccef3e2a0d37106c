"""Run the benchmarks: `python -m benchmarks speed|quality DATA [AREA...]`."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Timing, print_table


def row(timing: Timing) -> list[str]:
    peer = ["", ""]
    if timing.peer_seconds is not None:
        ratio = timing.peer_seconds / timing.seconds
        peer = [f"{timing.peer}: {timing.peer_seconds:.3g}", f"{ratio:.1f}x"]
    return [timing.feature, timing.input, f"{timing.seconds:.3g}", *peer, timing.note]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("kind", choices=["speed", "quality"])
    parser.add_argument("data", type=Path, help="folder with classes/ and phrases/ corpora")
    parser.add_argument("areas", nargs="*", help="modules to run (default: all)")
    arguments = parser.parse_args()
    package = import_module(f"benchmarks.{arguments.kind}")
    for area in arguments.areas or [info.name for info in pkgutil.iter_modules(package.__path__)]:
        module = import_module(f"{package.__name__}.{area}")
        print(f"\n## {area}", flush=True)
        if arguments.kind == "quality":
            module.main(arguments.data)
        else:
            header = ["Feature", "Input", "Seconds", "Peer, seconds", "Ratio", "Note"]
            print_table(header, map(row, module.timings(arguments.data)))


if __name__ == "__main__":
    main()
