"""Each method against measured disparity, on screens chosen so that the zones' limits cut through the scene."""
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import peer
from peer import Image
from timing import JUDGED

METHODS = ("dense", "sift", "OpenCV")
CVR, NCVR, DIV, NOT_MEASURED = range(4)
WORTH = np.array([100, 72.35, 0])

# Where the eyes begin to diverge, as a share of the scene's depth, and the viewing distance in metres.
SCREENS = ((0.1, 12), (0.2, 3), (0.3, 2))


@dataclass
class Screen:
    divergence_percent: float
    distance_m: float

    def zones(self, percent: Image) -> Image:
        """As in docs/reference/comfort.md."""
        comfort = 0.2 * self.distance_m * self.divergence_percent
        return np.select([percent >= self.divergence_percent, abs(percent) < comfort], [DIV, CVR], NCVR)


@dataclass
class Answer:
    zones: Image
    score: float
    extremes: Image


def extremes_of(percent: Image) -> Image:
    return np.asarray(np.nanquantile(percent, [0.005, 0.995]))


def answer_from(percent: Image, screen: Screen) -> Answer:
    zones = screen.zones(percent)
    return Answer(zones, float(WORTH[zones].mean()), extremes_of(percent))


def load(folder: Path) -> tuple[Image, Image, Image]:
    """The cameras were parallel. Sliding the eyes together puts the median depth on the screen, as an editor would."""
    left, right = (cv2.imread(str(folder / name)) for name in ("left.png", "right.png"))
    pixels = cv2.imread(str(folder / "disp.png"), cv2.IMREAD_ANYDEPTH)
    if left is None or right is None or pixels is None or not left.shape[:2] == right.shape[:2] == pixels.shape:
        raise ValueError(f"{folder} must hold left.png, right.png and disp.png, all of one size")
    pixels = np.where(pixels > 0, pixels / 256, np.nan)
    slide = round(np.nanmedian(pixels))
    width = left.shape[1] - slide
    return left[:, slide:], right[:, :width], 100 * (slide - pixels[:, slide:]) / width


def ask(program: Path, method: str, screen: Screen, shape: tuple[int, ...], scratch: Path) -> Answer:
    command = [str(program), "analyze", "--json", "--method", method, "--zones", str(scratch), "--overlay=false",
               "--width", str(shape[1]), "--screen-width-m", f"{6.3 / screen.divergence_percent:.4f}",
               "--viewing-distance-m", str(screen.distance_m), str(scratch / "left.png"), str(scratch / "right.png")]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    frame = json.loads(done.stdout)["frames"][0] if done.returncode in JUDGED else None
    if not frame or frame["score"] is None:
        raise ValueError(f"{method} could not measure this pair")
    picture = cv2.resize(cv2.imread(str(scratch / "zones-000000.png")), shape[::-1], interpolation=cv2.INTER_NEAREST)
    green, red = picture[..., 1] > 0, picture[..., 2] > 0
    return Answer(np.select([green & red, green, red], [NCVR, CVR, DIV], NOT_MEASURED), frame["score"],
                  np.array([frame["disparity_percent"]["near"], frame["disparity_percent"]["far"]]))


def errors(program: Path, folder: Path, scratch: Path) -> Image:
    """For each method: percent of known pixels in the wrong zone, score error, and near and far error."""
    left, right, truth = load(folder)
    cv2.imwrite(str(scratch / "left.png"), left)
    cv2.imwrite(str(scratch / "right.png"), right)
    known, extremes, theirs = ~np.isnan(truth), extremes_of(truth), peer.disparity_percent(left, right)
    table = []
    for share, distance_m in SCREENS:
        screen = Screen(share * float(np.ptp(extremes)), distance_m)
        real = answer_from(peer.fill_holes(truth), screen)
        answers = [answer_from(theirs, screen) if method == "OpenCV" else
                   ask(program, method, screen, truth.shape, scratch) for method in METHODS]
        table.append([(100 * np.mean(answer.zones[known] != real.zones[known]), abs(answer.score - real.score),
                       np.mean(abs(answer.extremes - extremes))) for answer in answers])
    return np.asarray(np.mean(table, axis=0))


def print_row(name: str, by_method: Image) -> None:
    print(f"{name:22}" + "  ".join("".join(f"{value:8.2f}" for value in figure) for figure in by_method.T), flush=True)


def report(program: Path, folders: list[Path], scratch: Path) -> None:
    titles = ("wrong zone, % of pixels", "score error", "near and far, % of width")
    print(f"\n{'':22}" + "  ".join(f"{title:>24}" for title in titles))
    print(f"{'':22}" + "  ".join("".join(f"{method:>8}" for method in METHODS) for _ in titles))
    rows = []
    for folder in folders:
        rows.append(errors(program, folder, scratch))
        print_row(folder.name, rows[-1])
    mean = np.mean(rows, axis=0)
    print_row("mean", mean)
    print_row("share of OpenCV's", mean / mean[METHODS.index("OpenCV")])
