/* An edit: the shots that an EDL's events make at a clip's frame rate. Positions are counts of timecode frames.
 *
 * An incoming shot starts where its dissolve does, and the dissolve's frames are mixed. A fade mixes in no other
 * picture, so its frames belong to the one shot that they show. Black and gaps are shots with no name. Where events
 * overlap, the one that starts later is seen. */
#pragma once

#include "core/edit/edl.h"
#include "core/util/timecode.h"

struct vg_edit_shot {
    const char *name; /* borrowed from the list, or NULL */
    int64_t first, count;
    int64_t mixed;        /* how many of its first frames also show the shot before */
    int64_t source_first; /* its first frame's timecode in its source; the record's if that is unknown */
    bool is_retimed;      /* its source does not advance by one to a frame */
};

/* A zeroed one stands for no edit. */
struct vg_edit {
    struct vg_timecode start;           /* of the first event of any kind, sound and black included */
    int64_t end;                        /* just after the last of those */
    int64_t picture_start, picture_end; /* likewise, of the pictures alone */
    VG_LIST(struct vg_edit_shot) shots; /* in order, with no gaps, from `start` to `end` */
};

/* Counts the list's timecodes as `clip` counts its own, and on the same day. VG_EDIT_MISMATCH if one has no frame at
 * that rate. Close the edit whether or not this succeeds. */
enum vg_status vg_edit_open(struct vg_edit *edit, const struct vg_edl *edl, struct vg_timecode clip,
                            struct vg_error *error);
void vg_edit_close(struct vg_edit *edit);

/* Makes the edit start at another frame. */
void vg_edit_move(struct vg_edit *edit, int32_t start);

/* The index of the first shot that ends after `frame`, or the number of shots. */
int vg_edit_shot_from(const struct vg_edit *edit, int64_t frame);

static inline int64_t vg_edit_shot_end(const struct vg_edit_shot *shot)
{
    return shot->first + shot->count;
}
