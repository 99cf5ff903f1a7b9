/* Makes clips of one known scene, and reads them back. A failure here fails the test. */
#pragma once

#include "core/media/clip/clip.h"
#include "core/util/arithmetic.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

enum { EYE_WIDTH = 256, EYE_HEIGHT = 144, MAX_PAIRS = 300 };

#define X264 "-c:v libx264 -preset ultrafast -crf 12 -pix_fmt yuv420p "
#define X265 "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:frame-threads=1"

extern const struct scene known_scene;

/* Runs ffmpeg on `frames` frames of the known scene, with the left eye as input 0 and the right as 1, or on no input if
 * `frames` is 0. Spaces separate the arguments. Returns the path of `name`. */
const char *make_clip(const char *name, int frames, const char *arguments);

/* A buffer in which to build or edit a small file. */
struct bytes {
    uint8_t data[1 << 20];
    size_t size;
};

void append_bytes(struct bytes *to, const void *data, size_t size);
void append_file(struct bytes *to, const char *path);
const char *write_bytes(const char *path, const struct bytes *from);

/* What tests compare about a pair that was read. */
struct pair_summary {
    struct vg_moment moment;
    bool damaged;
    uint32_t hash;                /* of both eyes' pixels */
    struct vg_rect active;        /* of the left eye */
    int scene_frames[VG_EYES];    /* which of the scene's first frames each eye shows; -1 if none, or the wrong eye */
    int detail_range, luma_range; /* of the left eye */
};

struct reading {
    char plan[8192];
    struct vg_eye_format format;
    int count;
    struct pair_summary pairs[MAX_PAIRS];
};

/* Probes, and reads the range that the input asks for. The plan goes through text, as on its way to a worker. */
void read_clip(struct reading *reading, struct vg_input input);

/* Reads a range again, with the plan of an earlier reading. */
void read_range(struct reading *part, const struct reading *whole, struct vg_input input, int first, int count,
                int threads);

/* Expects that pair n shows frame n of the known scene, for each of `count` pairs. */
void expect_scene(const struct reading *reading, int count, const char *what);

/* Expect that the plan, as compact JSON, contains this text; or that it has no warning. */
void expect_in_plan(const struct reading *reading, const char *text);
void expect_no_warning(const struct reading *reading);

/* Expects the probe to fail with `status`, with `text` in its message and no path. */
void expect_refusal(struct vg_input input, enum vg_status status, const char *text);
