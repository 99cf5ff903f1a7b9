"""Short stereo shots whose depth is known exactly: flat cut-outs of photographs, each at one disparity."""
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from peer import Image
from timing import FFMPEG

WIDTH, HEIGHT, FRAMES = 1280, 720, 6
BLEED = 128  # pixels by which the backdrop overhangs each side, so that it fills both eyes as it moves


@dataclass
class CutOut:
    colour: Image
    alpha: Image  # from 0 to 1
    x: float  # of its top left corner, in the left eye of the first frame
    y: float
    disparity_percent: float
    velocity: tuple[float, float] = (0, 0)  # pixels a frame

    def draw(self, eye: Image, frame: int, is_right: bool) -> None:
        x = self.x + frame * self.velocity[0] + is_right * self.disparity_percent * WIDTH / 100
        y = self.y + frame * self.velocity[1]
        left, top = max(int(x), 0), max(int(y), 0)
        window = eye[top:max(int(y) + self.alpha.shape[0] + 1, 0), left:max(int(x) + self.alpha.shape[1] + 1, 0)]
        if not window.size:
            return

        move, size = np.array([[1, 0, x - left], [0, 1, y - top]], float), window.shape[1::-1]
        colour = cv2.warpAffine(self.colour, move, size, borderMode=cv2.BORDER_REPLICATE)
        alpha = cv2.warpAffine(self.alpha, move, size)
        window[:] = cv2.blendLinear(colour, window.copy(), alpha, 1 - alpha)


@dataclass
class Stage:
    """What the cameras see. Cut-outs are drawn from the farthest to the nearest."""
    photographs: list[Path]
    random: np.random.Generator
    cut_outs: list[CutOut] = field(default_factory=list)
    exposure: float = 1
    grain_levels: float = 1.5  # a standard deviation; it differs between the eyes

    def photograph(self, width: int, height: int) -> Image:
        """A part of a random photograph, enlarged only if it is too small."""
        picture = cv2.imread(str(self.photographs[self.random.integers(len(self.photographs))]))
        zoom = max((width + 1) / picture.shape[1], (height + 1) / picture.shape[0], 1)
        picture = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        top, left = (self.random.integers(have - need + 1) for have, need in zip(picture.shape, (height, width)))
        return np.array(picture[top:top + height, left:left + width])

    def place(self, colour: Image, alpha: Image, disparity_percent: float) -> CutOut:
        """Adds a cut-out that drifts, somewhere clear of the sides. `colour` may be a single pixel."""
        height, width = alpha.shape
        x = self.random.uniform(0.14 * WIDTH, 0.86 * WIDTH - width)
        y = self.random.uniform(0.04 * HEIGHT, 0.96 * HEIGHT - height)
        velocity = (self.random.uniform(-4, 4), self.random.uniform(-2, 2))

        filled = np.broadcast_to(colour, (height, width, 3)).astype(np.uint8)
        self.cut_outs.append(CutOut(filled, alpha.astype(np.float32), x, y, disparity_percent, velocity))
        return self.cut_outs[-1]

    def reshot(self, scale: float, offset_percent: float) -> "Stage":
        """The same scene with its baseline scaled and its convergence changed."""
        return replace(self, cut_outs=[replace(each, disparity_percent=scale * each.disparity_percent + offset_percent)
                                       for each in self.cut_outs])

    def eye(self, frame: int, is_right: bool) -> Image:
        picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        for cut_out in sorted(self.cut_outs, key=lambda each: -each.disparity_percent):
            cut_out.draw(picture, frame, is_right)

        grain = self.grain_levels * self.random.standard_normal((HEIGHT // 2, WIDTH // 2), np.float32)
        coarse = cv2.cvtColor(cv2.resize(grain, (WIDTH, HEIGHT)), cv2.COLOR_GRAY2BGR)
        return np.asarray(cv2.addWeighted(picture, self.exposure, coarse, 1, 0, dtype=cv2.CV_8U))

    def film(self, clip: Path) -> Path:
        """Side by side, in H.264 at a streaming quality."""
        frames = np.array([np.hstack([self.eye(frame, False), self.eye(frame, True)]) for frame in range(FRAMES)])
        subprocess.run([*FFMPEG, "-y", "-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{2 * WIDTH}x{HEIGHT}", "-i", "-",
                        "-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-pix_fmt", "yuv420p", str(clip)],
                       input=frames.tobytes(), check=True)
        return clip


def ellipse(width: int, height: int, border: int = 2) -> Image:
    """An alpha, with a clear border around it."""
    rows, columns = np.indices((height + 2 * border, width + 2 * border)) + 0.5 - border
    radius = np.hypot(2 * columns / width - 1, 2 * rows / height - 1)
    return np.asarray(np.clip((1 - radius) * min(width, height) / 2 + 0.5, 0, 1), np.float32)


def plain_stage(photographs: list[Path], seed: tuple[int, ...], near: float, far: float) -> Stage:
    """A panning backdrop at `far`, and four objects in front of it, the nearest at `near`."""
    stage = Stage(photographs, np.random.default_rng(seed))
    panel = (WIDTH + 2 * BLEED) // 3
    backdrop = np.hstack([stage.photograph(panel, HEIGHT + 40) for _ in range(3)])
    stage.cut_outs.append(CutOut(backdrop, np.ones(backdrop.shape[:2], np.float32), -BLEED, -20, far, (2.3, 0.7)))

    for disparity in np.linspace(far, near, 5)[1:]:
        alpha = ellipse(int(stage.random.uniform(170, 300)), int(stage.random.uniform(200, 340)))
        stage.place(stage.photograph(*alpha.shape[::-1]), alpha, float(disparity))
    return stage
