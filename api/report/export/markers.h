/* The findings as markers for an editing program: a CMX 3600 edit decision list with a one-frame event wherever
 * findings begin. Each event carries its marker twice: in the note that DaVinci Resolve uses for timeline markers, and
 * as LOC comments, the convention that came from Avid.
 *
 * The list keeps to what OpenTimelineIO's reader takes. Only an event's line begins with a digit, no comment comes
 * before the first event, and a timecode has only colons: it is the FCM line that tells of drop-frame counting. */
#pragma once

#include "api/report/result.h"

enum vg_status vg_markers_write(const struct vg_result *result, FILE *out, struct vg_error *error);
