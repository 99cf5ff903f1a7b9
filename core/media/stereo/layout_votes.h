/* Detects the stereo layout from the content of decoded frames, for files and live feeds alike.
 *
 * A sample is a few consecutive frames. It is unpacked by each candidate layout in turn, and votes for the layout whose
 * two parts form a stereo pair. The votes of several samples decide. */
#pragma once

#include "core/media/stereo/packing.h"

enum { VG_LAYOUT_SAMPLE_FRAMES = 4 };

/* Counts of samples. Starts zeroed. */
struct vg_layout_votes {
    int non_blank;
    int stereo; /* the sum of `by_layout` */
    int by_layout[VG_LAYOUT_SEPARATE];
    int anaglyph, identical_halves;
};

/* Adds the vote of a sample of 1 to VG_LAYOUT_SAMPLE_FRAMES frames; detecting frame-alternate video needs all four.
 * Samples should lie apart in time. `packing` gives the shape, interlacing and flips, and its layout is ignored. */
enum vg_status vg_layout_votes_add(struct vg_layout_votes *votes, const struct vg_packing *packing,
                                   AVFrame *const *frames, int count, struct vg_error *error);

/* Whether sampling can stop: one layout leads clearly, or a sample has confirmed the `tagged` one, if there is a tag.
 */
bool vg_layout_votes_suffice(const struct vg_layout_votes *votes, enum vg_layout tagged);

/* VG_LAYOUT_AUTO if no layout won. */
enum vg_layout vg_layout_votes_winner(const struct vg_layout_votes *votes);

/* Fails with the reason that no layout won: the pictures are blank, anaglyph or 2D. */
enum vg_status vg_layout_votes_refuse(const struct vg_layout_votes *votes, const char *name, struct vg_error *error);
