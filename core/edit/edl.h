/* Reads a CMX 3600 edit decision list, with the liberties that editing systems take with it.
 *
 *     002  A001C003  V  C         10:00:04:14 10:00:04:14 01:00:00:09 01:00:00:09
 *     002  A002C011  V  D    010  11:00:08:08 11:00:09:18 01:00:00:09 01:00:01:19
 *     * FROM CLIP NAME: bank_010
 *     * TO CLIP NAME: bank_020
 *
 * A line has an event's number, its reel, its tracks, how it comes in, and its source and record spans, whose out
 * points are exclusive. A list does not state its frame rate, so its timecodes stay text until it meets a clip. */
#pragma once

#include "core/util/list.h"
#include "core/util/status.h"

/* docs/guide/workflow.md states these. A feature has about 2,000 picture events, in 300 kB. */
enum {
    VG_MAX_EDIT_BYTES = 8 << 20,
    VG_MAX_EDIT_EVENTS = 50000,
    VG_MAX_SHOT_NAME_BYTES = 255,
};

enum vg_edl_content { VG_EDL_PICTURE, VG_EDL_BLACK, VG_EDL_SOUND };

/* How an event comes in. A wipe counts as a dissolve. A key lies over the background on the line before it. */
enum vg_edl_transition { VG_EDL_CUT, VG_EDL_DISSOLVE, VG_EDL_KEY_BACKGROUND, VG_EDL_KEY };

/* One line of the list. Its texts point into the list's own. */
struct vg_edl_event {
    int line;
    const char *number;
    const char *name; /* the clip's, else the reel's; NULL if neither says anything */
    enum vg_edl_content content;
    enum vg_edl_transition transition;
    int transition_frames;
    bool shares_number; /* with another line: it is a part of a transition, and its clip may go on in the next event */
    const char *source_in, *record_in, *record_out;
    bool source_drop_frame;
    bool is_retimed; /* an M2 note follows it, or another line of its transition */
};

struct vg_edl {
    char *text;
    bool drop_frame;                     /* of the record timecode */
    VG_LIST(struct vg_edl_event) events; /* in the list's order; at least one is a picture */
};

/* `text` is UTF-8, and is copied. VG_BAD_EDIT names the line. Close the list whether or not this succeeds. */
enum vg_status vg_edl_read(struct vg_edl *edl, const char *text, struct vg_error *error);
void vg_edl_close(struct vg_edl *edl);
