#include "core/measure/evidence/motion/tracks.h"

#include "core/util/arithmetic.h"

/* The radii are the fastest motion that is searched for, in pixels a frame. */
static const struct vg_block_track_params over_time = { .radius_x = 24, .radius_y = 12, .max_cost_percent = 60 };

/* Tracks a block back through the history until it is lost. Each step predicts the next, so only the first may need a
 * wide search. False if there is no step at all. */
static bool track_back(const struct vg_evidence_views *views, const struct vg_history *history, int eye,
                       struct vg_patch_match at, struct vg_motion predicted, struct vg_block_path *path)
{
    struct vg_patch_query query = { views->kernels, .picture = &views->frame->small[eye].y,
                                    .area = views->active[eye] };
    struct vg_block_track_params params = over_time;

    for (path->length = 0; path->length < VG_EVIDENCE_HISTORY && history->earlier[path->length]; path->length++) {
        query.patch = vg_block_at(query.picture, at.x, at.y);
        query.picture = &history->earlier[path->length][eye].y;
        struct vg_block_track found;
        if (!vg_block_track(&query, at.x - vg_round(predicted.x), at.y - vg_round(predicted.y), params, &found))
            break;

        predicted = path->steps[path->length] = (struct vg_motion){ at.x - found.x, at.y - found.y };
        at = found.match;
        params.radius_x = params.radius_y = 0;
    }
    return path->length > 0;
}

/* The search starts from the left eye's step, so a repeating pattern keeps its disparity. If the eyes have just been
 * exchanged, the step is the opposite one, which may be out of that search's reach. */
static bool track_right(const struct vg_evidence_views *views, const struct vg_history *history,
                        struct vg_block_track_pair *track)
{
    struct vg_motion left = track->eyes[VG_LEFT].steps[0], opposite = { -left.x, left.y };
    struct vg_patch_match at = track->block->at[VG_RIGHT];

    return track_back(views, history, VG_RIGHT, at, left, &track->eyes[VG_RIGHT]) ||
           (3 * fabsf(left.x) > over_time.radius_x &&
            track_back(views, history, VG_RIGHT, at, opposite, &track->eyes[VG_RIGHT]));
}

void vg_tracks_find(struct vg_tracks *tracks, const struct vg_evidence_views *views,
                    const struct vg_block_matches *blocks, const struct vg_history *history)
{
    struct vg_motion predicted = { 0, 0 };
    tracks->count = 0;

    for (int i = 0; i < blocks->count; i++) {
        struct vg_block_track_pair *track = &tracks->items[tracks->count];
        track->block = &blocks->items[i];
        if (!track_back(views, history, VG_LEFT, track->block->at[VG_LEFT], predicted, &track->eyes[VG_LEFT]))
            continue;

        predicted = track->eyes[VG_LEFT].steps[0];
        tracks->count += track_right(views, history, track);
    }
}

int vg_track_length(const struct vg_block_track_pair *track)
{
    return vg_min(track->eyes[VG_LEFT].length, track->eyes[VG_RIGHT].length);
}
