/* A live feed's own state, shared by the files that settle its takes and deliver their pairs. */
#pragma once

#include "core/media/live/camera.h"

struct vg_take {
    struct vg_source source;
    struct vg_live *live;
    int64_t camera_takes[VG_EYES];
    struct vg_packing packing;
    double interval_s;          /* between the first camera's frames, when the take began */
    struct vg_timecode counter; /* of the job's time: the least that the next frame can have */
};

struct vg_live {
    struct vg_live_params params;
    struct vg_live_hub hub;
    struct vg_camera cameras[VG_EYES];
    int camera_count;
    double origin_s; /* on the live clock, where the job's time is 0 */
    struct vg_take take;

    /* The hub's lock guards the rest. */
    int64_t take_count;
    bool in_take;
    struct vg_error obstacle; /* why pictures that do arrive make no take */
    double patience_s;        /* how long a frame may wait once a newer one has come */
    int64_t pair_count, first_number, last_number, first_source_frame, frames_dropped;
    double last_arrival_s, last_time_s; /* of the last pair */
};

static inline bool vg_live_has_time_left(const struct vg_live *live)
{
    return vg_live_clock_s() - live->origin_s < live->params.duration_s;
}

/* With the lock held: whether the take's cameras go on as they were, and there is time left. */
bool vg_take_goes_on(const struct vg_take *take);

/* Finds the take's packing from the cameras' surveys, and from their pictures if need be. VG_UNAVAILABLE if those do
 * not yet tell, or the take ends first. */
enum vg_status vg_take_settle(struct vg_take *take, const struct vg_track_survey *surveys, json_t **description,
                              struct vg_error *error);

/* Makes a settled take a source. */
void vg_take_begin(struct vg_take *take);
