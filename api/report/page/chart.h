/* The page's depth chart, in SVG: near to far against the display's zones, with a lane below for each type of finding.
 * A column shows the extremes of all its frames, so one bad frame is seen in a film of any length. */
#pragma once

#include "core/judge/review.h"

#include <stdio.h>

/* Writes nothing if no frame has a score. */
void vg_page_chart(FILE *out, const struct vg_review *review);
