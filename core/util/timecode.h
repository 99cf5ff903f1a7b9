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

/* "01:00:00:00", with ";" before the frames in drop-frame counting. Wraps at 24 hours. Returns `text`. */
char *vg_timecode_format(struct vg_timecode timecode, char text[VG_TIMECODE_SIZE]);

/* Sets `frames` by the rate and counting already in `timecode`. False if `text` names no frame there. */
bool vg_timecode_parse(struct vg_timecode *timecode, const char *text);
