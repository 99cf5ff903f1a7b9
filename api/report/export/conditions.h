/* What an export was judged for. A file travels without its request, so each says this itself. */
#pragma once

#include "core/judge/verdict/verdict.h"

/* Such as "10 m screen at 12 m, eyes 63 mm apart, no shift, profile default", in ASCII. */
struct vg_phrase vg_conditions_text(const struct vg_viewing *viewing, const char *profile);
/* For where room is short: "10 m screen, no shift, default". */
struct vg_phrase vg_conditions_brief(const struct vg_viewing *viewing, const char *profile);

/* As in "WARN: The job was cancelled, …", with the first reason, in ASCII. */
struct vg_phrase vg_verdict_brief(const struct vg_verdict *verdict);

/* "PASS", "WARN" or "FAIL". */
const char *vg_verdict_word(const struct vg_verdict *verdict);

/* At most `max_length` characters of a user's text, with "_" for each that is not printable ASCII, and for the | and "
 * that the exports' formats reserve. */
struct vg_phrase vg_plain_text(const char *text, int max_length);
