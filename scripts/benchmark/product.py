"""Runs Vergence on a clip, and sorts its findings."""
import json
import subprocess
from pathlib import Path
from typing import Any

from timing import JUDGED

Json = dict[str, Any]

# Faults of the picture, which a sound clip does not have however deep it is.
PICTURE_FAULTS = {"swapped-eyes", "out-of-sync", "not-3d", "one-eye-object", "fast-depth-motion", "depth-conflict",
                  "focus-mismatch", "keystone"}


def report_on(program: Path, clip: Path, *options: str) -> Json:
    done = subprocess.run([str(program), "analyze", "--json", *options, str(clip)], stdout=subprocess.PIPE)
    if done.returncode not in JUDGED:
        raise subprocess.CalledProcessError(done.returncode, done.args)
    report: Json = json.loads(done.stdout)["report"]
    return report


def extremes_of(report: Json) -> tuple[float, float]:
    """Near and far, or NaN if nothing was measured."""
    depth = report["summary"]["disparity_percent"]
    return (depth["near"], depth["far"]) if depth else (float("nan"), float("nan"))


def picture_faults(report: Json) -> set[str]:
    """A depth jump counts as one unless it is at a cut."""
    cuts = {shot["first_frame"] for shot in report["shots"]}
    return {finding["type"] for finding in report["findings"] if finding["type"] in PICTURE_FAULTS
            or (finding["type"] == "depth-jump" and finding["last_frame"] not in cuts)}
