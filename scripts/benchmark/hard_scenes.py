"""Small and thin things that come too near, and sound scenes that are hard to match, judged for a cinema."""
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

import product
from peer import Image
from stage import HEIGHT, Stage, ellipse, plain_stage

NEAR, FAR = -1.0, 0.4  # of every scene; a cinema allows -1.51 to +0.63 %
HAZARD_RANGE = (-5.5, -3.0)  # a cinema fails from -2.27 %
TOLERANCE_PERCENT = 0.4  # within which a hazard's depth must be reported
JUDGE = ("--layout", "sbs", "--screen", "cinema")
LINES = ("Mind the step.", "We leave at dawn", "Who goes there?", "No, no, no, no!")


def light_or_dark(stage: Stage) -> Image:
    return np.full(3, stage.random.choice([20, 230]))


def lettering(stage: Stage, scale: float, thickness: int) -> Image:
    """The alpha of a line of text, with room for an outline."""
    words = str(stage.random.choice(LINES))
    (width, height), descent = cv2.getTextSize(words, cv2.FONT_HERSHEY_DUPLEX, scale, thickness)
    ink = np.zeros((height + descent + 12, width + 12), np.uint8)
    cv2.putText(ink, words, (6, height + 6), cv2.FONT_HERSHEY_DUPLEX, scale, 255, thickness, cv2.LINE_AA)
    return np.asarray(ink / 255)


def subtitle(stage: Stage, disparity: float) -> None:
    letters = lettering(stage, 1.1, 2)
    line = stage.place(255 * letters[..., None], cv2.dilate(letters, np.ones((5, 5))), disparity)
    line.y, line.velocity = 0.86 * HEIGHT, (0, 0)


def title_on_black(stage: Stage, disparity: float) -> None:
    stage.cut_outs.clear()
    stage.grain_levels = 0
    stage.place(np.full(3, 235), lettering(stage, 2, 3), disparity).velocity = (0, 0)


def thin_pole(stage: Stage, disparity: float) -> None:
    """Five pixels wide, and leaning."""
    rows, columns = np.indices((480, 240))
    centre = 120 + stage.random.uniform(-0.45, 0.45) * (rows - 240)
    stage.place(light_or_dark(stage), np.clip(3 - abs(columns - centre), 0, 1), disparity)


def small_ball(stage: Stage, disparity: float) -> None:
    """A fifth of a percent of the picture."""
    alpha = ellipse(48, 48)
    stage.place(stage.photograph(*alpha.shape), alpha, disparity)


def railings(stage: Stage, disparity: float) -> None:
    pitch = int(stage.random.integers(28, 60))
    bars = np.arange(12 * pitch) % pitch < pitch // 3
    stage.place(light_or_dark(stage), np.tile(bars, (260, 1)), disparity)


def colour_only(stage: Stage, disparity: float) -> None:
    """An orange disc before a blue board. Both have a luma of about 125."""
    board = stage.place(np.array([215, 130, 70]), np.ones((420, 620)), NEAR)
    disc = stage.place(np.array([45, 115, 185]), ellipse(150, 150), disparity)
    disc.x, disc.y, disc.velocity = board.x + 260, board.y + 130, board.velocity


def defocused(stage: Stage, disparity: float) -> None:
    alpha = cv2.GaussianBlur(ellipse(260, 320, 30), (0, 0), 8)
    stage.place(cv2.GaussianBlur(stage.photograph(*alpha.shape[::-1]), (0, 0), 8) // 2, alpha, disparity)


def motion_blurred(stage: Stage, disparity: float) -> None:
    """It crosses 80 pixels a frame, with the shutter open for half of that."""
    alpha = cv2.blur(ellipse(120, 120, 24), (40, 1))
    ball = stage.place(cv2.blur(stage.photograph(*alpha.shape), (40, 1)), alpha, disparity)
    ball.x, ball.velocity = 300, (80, 6)


def blank_sky(stage: Stage) -> None:
    sky = stage.cut_outs[0].colour[:HEIGHT * 2 // 3]
    sky[:] = np.linspace((220, 160, 100), (240, 215, 195), len(sky))[:, None]
    stage.grain_levels = 6


def night(stage: Stage) -> None:
    stage.exposure, stage.grain_levels = 0.14, 3


def tiled_wall(stage: Stage) -> None:
    pitch = int(stage.random.integers(20, 48))
    wall = stage.cut_outs[0].colour[100:580, 300:1240]
    rows, columns = np.indices(wall.shape[:2]) % pitch
    wall[:] = stage.photograph(pitch, pitch)[rows, columns]


def railings_in_range(stage: Stage) -> None:
    railings(stage, NEAR - 0.1)


def snowfall(stage: Stage) -> None:
    for disparity in np.linspace(0, NEAR, 3):
        flakes = np.zeros((640, 900), np.uint8)
        for _ in range(200):
            centre = (int(stage.random.integers(900)), int(stage.random.integers(640)))
            cv2.circle(flakes, centre, int(stage.random.integers(1, 4)), 255, cv2.FILLED, cv2.LINE_AA)
        stage.place(np.full(3, 240), flakes / 255, float(disparity)).velocity = (1, 6 - 4 * float(disparity))


HAZARDS: tuple[Callable[[Stage, float], None], ...] = (
    subtitle, title_on_black, thin_pole, small_ball, railings, colour_only, defocused, motion_blurred)
SOUND: tuple[Callable[[Stage], None], ...] = (blank_sky, night, tiled_wall, railings_in_range, snowfall)


def is_caught(judged: product.Json, disparity: float) -> bool:
    return any(finding["type"] == "too-near" and finding["severity"] == "fail"
               and abs(finding["value"] - disparity) <= TOLERANCE_PERCENT for finding in judged["findings"])


def print_row(name: str, caught: int | None, alarms: list[set[str]]) -> None:
    shots = len(alarms)
    print(f"{name.replace('_', ' '):22}{'' if caught is None else f'{caught} of {shots}':>10}"
          f"{f'{sum(map(bool, alarms))} of {shots}':>18}  {', '.join(sorted(set().union(*alarms)))}", flush=True)


def report(program: Path, photographs: list[Path], shots: int, seed: int, scratch: Path) -> None:
    """A hazard may truly raise other findings on depth. In a sound scene, every finding is false."""
    def stages(kind: int) -> list[Stage]:
        return [plain_stage(photographs, (seed, kind, shot), NEAR, FAR) for shot in range(shots)]

    def judge(stage: Stage) -> product.Json:
        return product.report_on(program, stage.film(scratch / "hard.mp4"), *JUDGE)

    print(f"\n{'hard scenes':22}{'caught':>10}{'false findings':>18}")
    all_caught, all_alarms = 0, []
    for kind, hazard in enumerate(HAZARDS):
        caught, alarms = 0, []
        for stage in stages(kind):
            disparity = stage.random.uniform(*HAZARD_RANGE)
            hazard(stage, disparity)
            judged = judge(stage)
            caught += is_caught(judged, disparity)
            alarms.append(product.picture_faults(judged) | ({"divergence"} & {f["type"] for f in judged["findings"]}))
        print_row(hazard.__name__, caught, alarms)
        all_caught += caught
        all_alarms += alarms
    print_row("all hazards", all_caught, all_alarms)

    all_alarms = []
    for kind, difficulty in enumerate(SOUND, len(HAZARDS)):
        alarms = []
        for stage in stages(kind):
            difficulty(stage)
            alarms.append({finding["type"] for finding in judge(stage)["findings"]})
        print_row(difficulty.__name__, None, alarms)
        all_alarms += alarms
    print_row("all sound scenes", None, all_alarms)
