/* Runs of frame records with cuts between them, for tests of judging. */
#pragma once

#include "tests/support/random.h"
#include "tests/support/records.h"

/* Changes the frames' depth alone: `near_share` of their area is at one disparity, and the rest at the other. */
static inline void film_depth(struct vg_record *film, int first, int count, float near, float near_share, float far)
{
    struct vg_distribution distribution = record_of_planes(0, near, near_share, far).distribution;
    for (int i = first; i < first + count; i++)
        film[i].distribution = distribution;
}

/* A shot at 25 frames a second that begins with a cut. A fifth of it is near. */
static inline void film_shot(struct vg_record *film, int first, int count, float near, float far)
{
    struct vg_record record = record_of_planes(0, near, 0.2F, far);
    uint64_t seed = first + 1;
    record.evidence.known = VG_KNOWN_CHANGE;
    record.evidence.signature = (struct vg_scene_signature){ .brightness = 120, .contrast = 40 };
    for (size_t i = 0; i < sizeof record.evidence.signature.thumbnail; i++)
        record.evidence.signature.thumbnail[i] = 50 + random_below(&seed, 140);

    for (int i = first; i < first + count; i++) {
        film[i] = record;
        film[i].moment = (struct vg_moment){ i, i / 25.0, 0, { i, 25, 1, 0 } };
    }
    film[first].evidence.signature.change_in_place = film[first].evidence.signature.change_after_motion = 70;
}
