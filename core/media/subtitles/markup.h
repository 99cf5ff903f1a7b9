/* Separates a cue's text from its markup: HTML-like tags, the {\...} overrides that SRT borrows from ASS, and WebVTT's
 * character references. Anything else, such as "<laughs>", is text.
 *
 * FFmpeg's decoders would only turn this markup into ASS, in which a backslash of the text can no longer be told from
 * markup, and they drop what follows a "<" that opens no tag. */
#pragma once

#include "core/media/subtitles/limits.h"
#include "core/media/subtitles/position.h"

#include <stdbool.h>

/* See style.h. */
struct vg_styled_text {
    char text[VG_MAX_CUE_BYTES + 1], styles[VG_MAX_CUE_BYTES + 1];
    struct vg_cue_position position; /* as its overrides give it */
};

/* `source` is UTF-8 of at most VG_MAX_CUE_BYTES. */
void vg_markup_strip(const char *source, bool is_webvtt, struct vg_styled_text *styled);
