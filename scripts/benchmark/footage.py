"""Real clips that have no fault of the picture, against near and far that were found by other means."""
import csv
import subprocess
from dataclasses import dataclass
from pathlib import Path

import product

# Added to a reference's own tolerance, for the error of the measurement under test.
SLACK_PERCENT = 0.1
FIGURES = ("near", "near_within", "far", "far_within")


@dataclass
class Reference:
    name: str
    path: str
    near: float
    near_within: float
    far: float
    far_within: float

    def agrees(self, near: float, far: float) -> bool:
        return (abs(near - self.near) <= self.near_within + SLACK_PERCENT
                and abs(far - self.far) <= self.far_within + SLACK_PERCENT)


def read_table(table: Path) -> list[Reference]:
    with table.open(encoding="utf-8-sig", newline="") as text:
        rows = [row for row in csv.DictReader(text, delimiter="\t", restval="") if any(row.values())]
    try:
        references = [Reference(row["name"], row["path"], *(float(row[key]) for key in FIGURES)) for row in rows]
    except (KeyError, ValueError) as mistake:
        raise ValueError(f"{table} needs a name, a path and the numbers {', '.join(FIGURES)} in each row, "
                         f"separated by tabs: {mistake}") from None
    if not references:
        raise ValueError(f"{table} lists no clip")
    return references


def locate(source: Path, path: str, scratch: Path) -> Path:
    """A clip that is not in the folder is taken from the newest commit of the git repository there."""
    if (source / path).is_file():
        return source / path

    copy = scratch / f"footage{Path(path).suffix}"
    with copy.open("wb") as out:
        shown = subprocess.run(["git", "-C", str(source), "show", f"HEAD:{path}"], stdout=out,
                               stderr=subprocess.DEVNULL)
    if shown.returncode:
        raise ValueError(f"{source} holds no {path}, as a file or in git")
    return copy


def report(program: Path, references: list[Reference], source: Path, scratch: Path) -> None:
    print(f"\n{'real clips':16}{'near':>8}{'far':>8}{'reference':>16}{'':8}{'cinema':8}false findings")
    right = alarmed = 0
    for reference in references:
        judged = product.report_on(program, locate(source, reference.path, scratch), "--screen", "cinema")
        near, far = product.extremes_of(judged)
        agrees, faults = reference.agrees(near, far), product.picture_faults(judged)
        right += agrees
        alarmed += bool(faults)
        print(f"{reference.name:16}{near:8.2f}{far:8.2f}{reference.near:8.2f}{reference.far:8.2f}  "
              f"{'right' if agrees else 'WRONG':6}{judged['verdict']:8}{', '.join(sorted(faults))}", flush=True)
    print(f"near and far are right in {right} of {len(references)} clips, and {alarmed} have a false finding")
