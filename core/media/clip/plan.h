/* All that reading a clip needs, as the probe decided it, and its form in JSON. */
#pragma once

#include "core/media/demux/packets.h"
#include "core/media/stereo/packing.h"

/* Freeing a zeroed one is fine. */
struct vg_plan {
    struct vg_packing packing;
    int track_count; /* two if each eye has its own */
    struct vg_track_plan tracks[2];
    int64_t second_start_us;  /* when the second track's first frame is shown, after the first's */
    struct vg_timecode start; /* of the first track's first frame */
};

/* Where the track's file is. */
struct vg_location vg_track_location(const struct vg_input *input, int track);

/* NULL if memory runs out. */
json_t *vg_plan_to_json(const struct vg_plan *plan);

/* Free the plan even if this fails. */
enum vg_status vg_plan_from_json(struct vg_plan *plan, json_t *json, struct vg_error *error);
void vg_plan_free(struct vg_plan *plan);
