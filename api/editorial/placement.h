/* Places a job's edit and waivers on its frames, for the judge.
 *
 * A waiver that was signed on this job is placed by its frames. One from another version is placed by its shots if both
 * versions have an edit, and otherwise by its timecode, if the same pictures are there. That is always done from what
 * was signed, so a waiver cannot creep as it passes from version to version. */
#pragma once

#include "core/signoff/shot_match.h"

#include <jansson.h>

/* What a placed waiver's `source` points to. Its frames may be in several runs, if its shots have moved apart. */
struct vg_waiver_place {
    const json_t *stored;
    struct vg_span frames; /* the job's indexes, from the first that it covers to the last */
    int64_t frame_count;   /* how many of those it covers; 0 if it has no place in this version */
};

/* It must outlive the review, and the JSON must outlive it. A zeroed one can be closed. */
struct vg_placement {
    struct vg_edl edl;
    struct vg_edit edit; /* zeroed if there is none */
    struct vg_shot_names names;
    VG_LIST(struct vg_placed_shot) shots;

    struct vg_waiver_place *places; /* one for each stored waiver, withdrawn or not */
    size_t place_count;
    VG_LIST(struct vg_placed_waiver) waivers;
};

/* Sets `editorial` in a review whose other inputs are set. `edit` and `waivers` may be NULL, and `input` is the job's.
 * Close the placement whether or not this succeeds. */
enum vg_status vg_placement_open(struct vg_placement *placement, struct vg_review *review, const json_t *edit,
                                 const json_t *waivers, const json_t *input, struct vg_error *error);
void vg_placement_close(struct vg_placement *placement);

/* The index of the type that an object's `type` names, or -1. */
int vg_waiver_type(const json_t *waiver);

/* The unit that its type, which must be known, has on a display. NULL if the type has no value. */
const char *vg_waiver_unit(const json_t *waiver, const struct vg_viewing *viewing);

static inline bool vg_waiver_is_withdrawn(const json_t *waiver)
{
    return json_is_string(json_object_get(waiver, "withdrawn_at"));
}
