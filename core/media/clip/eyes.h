/* Reconciles a left and a right track: brings them to one size, and onto one clock. */
#pragma once

#include "core/media/clip/timeline.h"
#include "core/media/clip/track_info.h"

/* Sets the shapes of `packing`. Eyes that differ only in scale get the smaller size; other differences are refused. */
enum vg_status vg_eyes_match_shapes(const struct vg_track_info tracks[2], struct vg_packing *packing, json_t *warnings,
                                    struct vg_error *error);

/* Sets the plan's `second_start_us` from the tracks' clocks and the requested offset. */
enum vg_status vg_eyes_synchronise(const struct vg_track_info tracks[2], int right_offset_frames, struct vg_plan *plan,
                                   json_t *warnings, struct vg_error *error);

/* Warns about frames that are in no pair, and fails if there are no pairs at all. */
enum vg_status vg_eyes_report_unpaired(const struct vg_timeline *timeline, json_t *warnings, struct vg_error *error);
