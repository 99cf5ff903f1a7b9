"""Follows the advice: each generated shot is made again as advised, and measured again."""
from pathlib import Path

import numpy as np

import product
from stage import Stage, plain_stage

SETTINGS = (("tv", "default"), ("cinema", "default"), ("giant", "default"), ("tv", "broadcast"))
REMEDIES = ("baseline", "shift", "widest screen")


def clearance(judged: product.Json, types: tuple[str, ...]) -> float:
    """How far near and far stay inside the warning limits of these types of finding; negative if they do not."""
    near, far = product.extremes_of(judged)
    limits = {rule["type"]: rule["warn"] for rule in judged["profile"]["rules"]}
    return float(np.min([near - limits[each] if each == "too-near" else limits[each] - far for each in types]))


def follow(program: Path, stage: Stage, options: list[str], clip: Path) -> tuple[product.Json, dict[str, float]]:
    """The first report, and the clearance after each remedy that it offers."""
    def judge(shot: Stage, *more: str) -> product.Json:
        return product.report_on(program, shot.film(clip), "--layout", "sbs", *options, *more)

    first = judge(stage)
    advice, depth, left = first["advice"] or {}, ("too-near", "too-far", "divergence"), {}
    if scale := advice.get("baseline_scale"):
        left["baseline"] = clearance(judge(stage.reshot(scale, -scale * advice["converge_on_percent"])), depth)
    if advice.get("fits_after_shift"):
        left["shift"] = clearance(judge(stage.reshot(1, advice["shift_percent"])), depth)
    if width_m := advice.get("widest_screen_m"):
        left["widest screen"] = clearance(judge(stage, "--screen-width-m", str(width_m)), ("divergence",))
    return first, left


def describe(clearances: list[float]) -> str:
    if not clearances:
        return "-"
    return f"{sum(each > 0 for each in clearances)} of {len(clearances)}, {np.min(clearances):+.3f}"


def report(program: Path, photographs: list[Path], shots: int, seed: int, scratch: Path) -> None:
    print("\nmade again as advised: shots within the limits, and the least clearance in % of the width")
    print(f"{'':22}" + "".join(f"{remedy:>20}" for remedy in REMEDIES))
    errors = []
    for setting, (screen, profile) in enumerate(SETTINGS):
        random = np.random.default_rng((seed, setting))
        results = []
        for shot in range(shots):
            # Every other shot is shallow enough for a shift to fit it on any of the screens.
            far = random.uniform(0.3, 3.5)
            near = far - (random.uniform(1.3, 6) if shot % 2 else random.uniform(0.5, 1.2))
            stage = plain_stage(photographs, (seed, setting, shot), near, far)

            first, left = follow(program, stage, ["--screen", screen, "--profile", profile], scratch / "reshoot.mp4")
            errors.append(np.subtract(product.extremes_of(first), (near, far)))
            results.append(left)
        cells = (describe([left[remedy] for left in results if remedy in left]) for remedy in REMEDIES)
        print(f"{f'{screen}, {profile}':22}" + "".join(f"{cell:>20}" for cell in cells), flush=True)

    for name, error in zip(("near", "far"), np.transpose(errors)):
        print(f"{name} less the truth: {error.min():+.3f} to {error.max():+.3f}, median {np.median(error):+.3f}")
