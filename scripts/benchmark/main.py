"""The benchmark's command line. Run it through scripts/bench."""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import accuracy
import timing


def machine() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    level = os.environ.get("VERGENCE_CPU", "the best available")
    return (f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
            f"load {os.getloadavg()[0]:.1f}, kernels: {level}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Prints speed, memory and accuracy.")
    parser.add_argument("pairs", nargs="?", type=Path, help="holds a folder for each pair: left.png, right.png and "
                        "disp.png, which is 256 x (x_left - x_right) in 16 bits, and 0 where unknown")
    parser.add_argument("--frames", type=int, default=500, help="the generated clip's length (default: 500)")
    parser.add_argument("--clip", type=Path, help="time this side-by-side clip instead")
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in arguments.pairs.glob("*/disp.png")) if arguments.pairs else []
    if arguments.pairs and not folders:
        parser.error(f"no folder in {arguments.pairs} holds a disp.png")
    if arguments.frames < 1:
        parser.error("--frames must be at least 1")

    print(machine(), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        clip = arguments.clip or timing.make_clip(Path(scratch), arguments.frames)
        timing.report(arguments.program, clip, Path(scratch))
        if folders:
            accuracy.report(arguments.program, folders, Path(scratch))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, ValueError) as failure:
        sys.exit(f"scripts/bench: {failure}")
