/* The description of a job's input: its files or feeds, and how their eyes are stored. */
#pragma once

#include "core/media/io/heartbeat.h"

#include <stdbool.h>
#include <stdint.h>

enum vg_layout {
    VG_LAYOUT_AUTO,
    VG_LAYOUT_SBS,
    VG_LAYOUT_TB,
    VG_LAYOUT_FRAME_PACKED,
    VG_LAYOUT_FRAME_ALTERNATE,
    VG_LAYOUT_ROW_INTERLEAVED,
    VG_LAYOUT_COLUMN_INTERLEAVED,
    /* These are detected, and cannot be requested. */
    VG_LAYOUT_SEPARATE,
    VG_LAYOUT_MULTIVIEW,
};

enum vg_flip { VG_FLIP_NONE, VG_FLIP_HORIZONTAL, VG_FLIP_VERTICAL, VG_FLIP_BOTH };

/* EQUIRECT180 is VR180: each eye spans 180° of longitude and of latitude, evenly. */
enum vg_eye_projection { VG_PROJECTION_AUTO, VG_PROJECTION_FLAT, VG_PROJECTION_EQUIRECT180 };

/* Its strings are borrowed. */
struct vg_input {
    const char *clip, *left, *right; /* paths, sequence patterns or RTSP URLs: `clip`, or the other two */
    const char *name; /* the user's name for the clip, whose extension can imply a layout, as .jps does */
    /* What messages call each file, if its path is not the user's own, as an upload's is not; or NULL. */
    const char *clip_name, *left_name, *right_name;
    /* Every file opened must lie under one of these folders. "!/folder" forbids a folder, which must be given by
     * its real path, and the longest entry that contains the file decides. The list ends in NULL; a NULL list allows
     * any file. */
    const char *const *roots;

    enum vg_layout layout;
    enum vg_eye_projection projection;
    bool swap_eyes;
    enum vg_flip flip_left, flip_right;
    int right_offset_frames;              /* left frame n is paired with right frame n + this */
    const char *first_frame, *last_frame; /* the range to measure, inclusive: source frame numbers or timecodes */
    double frame_rate;                    /* for image sequences; 0 if not given */
    double pixel_aspect;                  /* of an eye as stored; 0 if not given */

    /* Sent, on the thread that reads pairs, for each file that is checked and each frame that is passed over. */
    struct vg_heartbeat heartbeat;
};

/* One for a clip, and two for a left and a right. */
static inline int vg_input_source_count(const struct vg_input *input)
{
    return input->clip ? 1 : 2;
}

/* For `first_frame` and `last_frame`, which a form leaves empty. */
static inline bool vg_is_given(const char *bound)
{
    return bound && *bound;
}
