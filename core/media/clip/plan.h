/* The probe's decisions that reading a clip depends on, and their stored form in JSON. That form holds names and not
 * enum values, so the enums may be reordered. */
#pragma once

#include "core/media/demux/packets.h"
#include "core/media/stereo/packing.h"

/* A zeroed plan may be freed. */
struct vg_plan {
    struct vg_packing packing;
    int track_count; /* two if each eye is read separately */
    struct vg_track_plan tracks[2];
    int64_t second_start_us;  /* how long after the first track's first frame the second track's is shown */
    int skipped_frames;       /* 1 if frame-alternate video starts with the second frame of a pair */
    struct vg_timecode start; /* of the first track's first frame; it counts pairs */
};

/* The file that holds that track. The location borrows the input's strings. */
struct vg_location vg_track_location(const struct vg_input *input, int track);

/* Returns NULL if memory runs out. */
json_t *vg_plan_to_json(const struct vg_plan *plan);

/* Those decisions that differ from the plainest reading of a file, and that the API's description does not show.
 * Returns a new object, which is usually empty, or NULL if memory runs out. */
json_t *vg_plan_interpretation(const struct vg_plan *plan);

/* Free the plan even if this fails. */
enum vg_status vg_plan_from_json(struct vg_plan *plan, json_t *json, struct vg_error *error);
void vg_plan_free(struct vg_plan *plan);
