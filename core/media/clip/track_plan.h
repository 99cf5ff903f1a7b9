/* The stored form of one track's plan. */
#pragma once

#include "core/media/demux/packets.h"

/* Returns NULL if memory runs out. */
json_t *vg_track_plan_to_json(const struct vg_track_plan *track);

/* `track` starts zeroed. Free it even if this fails. */
enum vg_status vg_track_plan_from_json(struct vg_track_plan *track, json_t *json, struct vg_error *error);

/* The track's share of vg_plan_interpretation: its crop, its colour and its reels. Returns NULL if memory runs out. */
json_t *vg_track_plan_interpretation(const struct vg_track_plan *track);
