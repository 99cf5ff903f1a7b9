"""Masters as post-production delivers them, each against decoding it alone."""
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import timing
from timing import FFMPEG, Run, kept

UNIQUE_FRAMES = 4  # which are repeated, since encoding is slow
MANY_THREADS, MEMORY_FRAMES = 16, 96
LINEAR_LIGHT = "format=gbrp16le,lutrgb=r=gammaval(2.2):g=gammaval(2.2):b=gammaval(2.2),format=gbrpf32le"
WIDE_VIEW_AS_VR180 = "v360=flat:hequirect:ih_fov=140:iv_fov=140:w=1440:h=1440"  # from -6 to +4 degrees
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=error"


@dataclass
class Master:
    """A file, or a sequence of them, for each eye."""
    name: str
    size: str
    frames: int
    ending: str
    filters: str
    encoder: str
    vr180: bool = False

    def eyes(self, folder: Path) -> list[str]:
        return [str(folder / f"{eye}{self.ending}") for eye in ("left", "right")]

    def make(self, clip: Path, folder: Path) -> None:
        folder.mkdir()
        for index, eye in enumerate(self.eyes(folder)):
            once = eye if "%" in eye else str(folder / f"once{self.ending}")
            projection = WIDE_VIEW_AS_VR180 if self.vr180 else "null"
            filters = f"crop=iw/2:ih:{index}*iw/2:0,{projection},scale={self.size},noise=alls=4:allf=t,{self.filters}"
            subprocess.run([*FFMPEG, "-y", "-i", str(clip), "-frames:v", str(UNIQUE_FRAMES), "-vf", filters,
                            *self.encoder.split(), once], check=True)

            if once != eye:
                subprocess.run([*FFMPEG, "-stream_loop", str(self.frames // UNIQUE_FRAMES - 1), "-i", once, "-c",
                                "copy", eye], check=True)
                continue
            for frame in range(UNIQUE_FRAMES, self.frames):
                numbered = [folder / (Path(eye).name % (1 + each)) for each in (frame, frame % UNIQUE_FRAMES)]
                numbered[0].hardlink_to(numbered[1])

    def files(self, inputs: Path) -> list[str]:
        clip = timing.generated_clip(inputs, timing.SHOT)
        return self.eyes(kept(inputs / self.name.split()[0], lambda folder: self.make(clip, folder)))


PRORES = Master("ProRes 422 HQ, 1080p", "1920:1080", 96, ".mov", "format=yuv422p10le", "-c:v prores -profile:v 3")
MASTERS = [
    PRORES,
    Master("DNxHR HQ, 1080p", "1920:1080", 96, ".mxf", "format=yuv422p", "-c:v dnxhd -profile:v dnxhr_hq"),
    Master("HEVC 10-bit, UHD", "3840:2160", 48, ".mp4", "format=yuv420p10le", X265),
    Master("VR180 HEVC, 8K", "4096:4096", 48, ".mp4", "format=yuv420p", f"{X265} -b:v 50M", vr180=True),
    Master("EXR half-float, 2K", "2048:1080", 24, ".%04d.exr", LINEAR_LIGHT, "-compression zip16 -format half"),
    Master("DPX 10-bit, 2K", "2048:1080", 48, ".%04d.dpx", "format=gbrp10le", ""),
    Master("JPEG 2000, 2K", "2048:1080", 12, ".mov", "format=xyz12le",
           "-c:v libopenjpeg -format j2k -irreversible 1 -compression_level 12"),
]


def print_row(program: Path, name: str, files: list[str], scratch: Path, vr180: bool = False) -> None:
    """One file is side by side, and is judged by wall time. Two are judged by CPU time."""
    def seconds(run: Run) -> float:
        return run.wall_s if len(files) == 1 else run.cpu_s

    decode = [*FFMPEG, *(word for file in files for word in ("-i", file)),
              *(word for index in range(len(files)) for word in ("-map", str(index))), "-f", "null", "-"]
    analyze = [str(program), "analyze", *files, *(["--layout", "sbs"] if len(files) == 1 else []),
               *(["--projection", "equirect180"] if vr180 else [])]
    rounds = [(timing.timed(decode, scratch), timing.timed([*analyze, "--json"], scratch))
              for _ in range(timing.REPEATS)]
    decoded, judged = sorted(rounds, key=lambda pair: seconds(pair[1]) / seconds(pair[0]))[timing.REPEATS // 2]
    frames = len(json.loads(judged.output)["frames"])

    part = scratch / "part"
    stored = timing.timed([*analyze, "--part", str(part)], scratch)
    stored_kb = sum(file.stat().st_size for file in part.iterdir()) / 1000
    shutil.rmtree(part)

    print(f"{name:26}{frames:7}{1000 * seconds(decoded) / frames:13.1f}{1000 * seconds(judged) / frames:13.1f}"
          f"{seconds(judged) / seconds(decoded):12.2f}{seconds(stored) / seconds(decoded):15.2f}"
          f"{stored_kb / frames:12.1f}{stored.peak_mb:9.0f}", flush=True)


def report(program: Path, clip: Path, inputs: Path, scratch: Path) -> None:
    print(f"\n{'CPU time a frame':26}{'frames':>7}{'decoding ms':>13}{'analyze ms':>13}{'x decoding':>12}"
          f"{'with pictures':>15}{'KB a frame':>12}{'peak MB':>9}")
    print_row(program, "H.264, 1080p (wall time)", [str(clip)], scratch)
    for master in MASTERS:
        print_row(program, master.name, master.files(inputs), scratch, master.vr180)


def report_memory(program: Path, inputs: Path, scratch: Path) -> None:
    print(f"\nPeak MB at 1080p, with pictures, by threads\n{'':8}{2:8}{MANY_THREADS:8}")
    sources = {"H.264": ["--layout", "sbs", str(timing.generated_clip(inputs, MEMORY_FRAMES))],
               "ProRes": PRORES.files(inputs)}

    for name, source in sources.items():
        runs = [timing.timed([str(program), "analyze", *source, "--threads", str(threads), "--part",
                              str(scratch / "memory")], scratch) for threads in (2, MANY_THREADS)]
        print(f"{name:8}" + "".join(f"{run.peak_mb:8.0f}" for run in runs), flush=True)
