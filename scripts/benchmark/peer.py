"""The script that Vergence is measured against: OpenCV's semi-global matcher at full size, over a range from SIFT.

As a program it matches the first frames of a side-by-side clip, to be timed: peer.py CLIP FRAMES
"""
import sys
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]


def search_range(left: Image, right: Image) -> tuple[int, int]:
    """The least x_left - x_right to try, and how many, which OpenCV wants in sixteens."""
    width = left.shape[1]
    shrink = max(width / 960, 1)
    size = (round(width / shrink), round(left.shape[0] / shrink))
    detector = cv2.SIFT_create(contrastThreshold=0.02)
    own, own_descriptors = detector.detectAndCompute(cv2.resize(left, size, interpolation=cv2.INTER_AREA), None)
    other, other_descriptors = detector.detectAndCompute(cv2.resize(right, size, interpolation=cv2.INTER_AREA), None)
    shifts = []
    for match, rival in cv2.BFMatcher().knnMatch(own_descriptors, other_descriptors, 2) if len(other) > 1 else []:
        across, down = np.subtract(own[match.queryIdx].pt, other[match.trainIdx].pt)
        if match.distance < 0.7 * rival.distance and abs(down) < 2:
            shifts.append(across * shrink)
    least, most = np.quantile(shifts or [0], [0.01, 0.99])
    spare = 0.3 * (most - least) + width / 100
    return int(np.floor(least - spare)), 16 * int((most - least + 2 * spare) // 16 + 1)


def fill_holes(percent: Image) -> Image:
    """Gives each NaN the farther of the values beside it in its row, or the median if the row has none."""
    def carried(rows: Image) -> Image:
        latest = np.maximum.accumulate(~np.isnan(rows) * np.arange(rows.shape[1]), axis=1)
        return np.take_along_axis(rows, latest, axis=1)

    filled = np.fmax(carried(percent), carried(percent[:, ::-1])[:, ::-1])
    return np.where(np.isnan(filled), np.nanmedian(percent), filled)


def disparity_percent(left: Image, right: Image) -> Image:
    least, count = search_range(left, right)
    # OpenCV leaves out the columns whose whole range does not fit in the picture.
    before, after = max(least + count, 0), max(-least, 0)
    padded = [np.pad(eye, ((0, 0), (before, after), (0, 0)), mode="edge") for eye in (left, right)]
    matcher = cv2.StereoSGBM_create(minDisparity=least, numDisparities=count, blockSize=5, P1=600, P2=2400,
                                    disp12MaxDiff=1, preFilterCap=63, uniquenessRatio=10, speckleWindowSize=100,
                                    speckleRange=2, mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY)
    pixels = matcher.compute(*padded)[:, before:before + left.shape[1]] / 16
    return fill_holes(np.where(pixels >= least, -100 * pixels / left.shape[1], np.nan))


if __name__ == "__main__":
    video = cv2.VideoCapture(sys.argv[1])
    for _ in range(int(sys.argv[2])):
        disparity_percent(*np.hsplit(video.read()[1], 2))
