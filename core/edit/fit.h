/* Lays an EDL on a clip by its record timecode, and refuses one that is of another cut.
 *
 * A list that is a few frames out would put names, and with them waivers, on the wrong pictures. So the clip must start
 * and end with the edit, except where a range of it was asked for. It may leave out black and sound at the edit's ends.
 */
#pragma once

#include "core/edit/edit.h"

struct vg_clip_span {
    struct vg_timecode start;
    int64_t count;
    bool may_start_late, may_end_early; /* it is a range of the edit */
    bool lacks_timecode;                /* `start` is only the number of its first frame */
};

/* A clip that lacks timecode, such as a DCP or a sequence from 1001, also fits an edit of its own length at any hour.
 * VG_EDIT_MISMATCH gives both spans. Close the edit whether or not this succeeds. */
enum vg_status vg_edit_fit(struct vg_edit *edit, const struct vg_edl *edl, struct vg_clip_span clip,
                           struct vg_error *error);
