/* Brings two tracks together as eyes: to one size, and onto one clock. */
#pragma once

#include "core/media/clip/timeline.h"
#include "core/media/clip/track_info.h"

/* The timecode of a track's first frame. False if it has no tag: then it counts from 0, or from a sequence's first
 * number. */
bool vg_track_start(const struct vg_track_survey *track, struct vg_timecode *start);

/* Sets the shapes of `packing`. Eyes of one shape and two sizes get the smaller; of two shapes, they are refused. */
enum vg_status vg_eyes_match_shapes(const struct vg_track_survey tracks[2], struct vg_packing *packing,
                                    json_t *warnings, struct vg_error *error);

/* Sets `second_start_us`. */
enum vg_status vg_eyes_align(const struct vg_track_survey tracks[2], int right_offset_frames, struct vg_plan *plan,
                             json_t *warnings, struct vg_error *error);

/* Says which frames found no partner, and fails if none did. */
enum vg_status vg_eyes_report_unpaired(const struct vg_timeline *timeline, json_t *warnings, struct vg_error *error);
