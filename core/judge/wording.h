/* A finding in words, from its type's descriptor. Each text is one line of ASCII. */
#pragma once

#include "core/judge/review.h"

/* What was seen, with the limit that it passed. */
struct vg_phrase vg_finding_detail(const struct vg_finding *finding);

/* What to do about it. */
struct vg_phrase vg_finding_fix(const struct vg_finding *finding);
