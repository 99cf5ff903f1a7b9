/* Tells the layout from what decoded frames show. Nothing here assumes a file. */
#pragma once

#include "core/media/stereo/packing.h"

enum { VG_GLIMPSE_FRAMES = 4 };

/* What the glimpses so far have shown. Starts zeroed. */
struct vg_ballot {
    int showing; /* glimpses that were not blank */
    int votes[VG_LAYOUT_SEPARATE];
    int anaglyph, identical_halves;
};

/* Judges a glimpse: from 1 to VG_GLIMPSE_FRAMES consecutive frames. Frame-alternate needs all four. Glimpses should lie
 * apart in time. `packing` gives the shape, interlacing and flips; its layout is ignored. */
enum vg_status vg_ballot_add(struct vg_ballot *ballot, const struct vg_packing *packing, AVFrame *const *frames,
                             int count, struct vg_error *error);

/* Whether more glimpses would be wasted. */
bool vg_ballot_is_clear(const struct vg_ballot *ballot);

/* VG_LAYOUT_AUTO if no layout won. */
enum vg_layout vg_ballot_winner(const struct vg_ballot *ballot);

/* Says why none won: the pictures are blank, anaglyph or 2D. */
enum vg_status vg_ballot_refuse(const struct vg_ballot *ballot, const char *name, struct vg_error *error);
