/* SMPTE timecode, with exact rational rates and drop-frame counting. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct vg_timecode {
    int32_t frames;             /* since 00:00:00:00 */
    int32_t rate_num, rate_den; /* frames a second; never zero */
    int32_t drop_frame;         /* 0 or 1 */
};

enum { VG_TIMECODE_SIZE = 16 };

/* For checking labels before their rate is known. It has all that a real rate has. */
#define VG_ANY_RATE ((struct vg_timecode){ .rate_num = 240, .rate_den = 1 })

/* How many labels a second has: 24 at 24000/1001. */
int64_t vg_timecode_nominal_rate(struct vg_timecode timecode);

/* "01:00:00:00", with ";" before the frames in drop-frame counting. Wraps at 24 hours. Returns `text`. */
char *vg_timecode_format(struct vg_timecode timecode, char text[VG_TIMECODE_SIZE]);

/* Sets `frames` by the rate and counting already in `timecode`. False if `text` names no frame there. */
bool vg_timecode_parse(struct vg_timecode *timecode, const char *text);

/* The count of frames that a label has at `near`'s rate, on the day that puts it nearest to `near`. */
bool vg_timecode_parse_near(struct vg_timecode near, const char *text, int64_t *frames);

/* The count of frames nearest to `timecode`'s that has the same label as `frames`. That carries it across midnight. */
int64_t vg_timecode_unwrap(struct vg_timecode timecode, int64_t frames);

/* The label of another count of frames, at `timecode`'s rate and in its counting. */
char *vg_timecode_label(struct vg_timecode timecode, int64_t frames, char text[VG_TIMECODE_SIZE]);
