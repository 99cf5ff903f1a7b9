/* Detects the stereo layout from the content of decoded frames, for files and live feeds alike.
 *
 * A sample is a few consecutive frames. It is unpacked by each candidate layout in turn, and votes for the layout whose
 * two parts form a stereo pair. The votes of several samples decide. */
#pragma once

#include "core/media/detect/sphere_cues.h"
#include "core/media/stereo/squeeze.h"

enum { VG_LAYOUT_SAMPLE_FRAMES = 4, VG_LAYOUTS = VG_LAYOUT_MULTIVIEW + 1 };

/* Starts zeroed, but for `layout_known`. */
struct vg_layout_votes {
    /* The layout is not in question: a sample votes for the packing's own if it shows a picture. */
    bool layout_known;

    /* Counts of samples */
    int non_blank;
    int stereo; /* the sum of `by_layout` */
    int by_layout[VG_LAYOUTS];
    int anaglyph, depth_map, identical_halves;
    int by_appearance[VG_APPEARANCES]; /* of the `stereo` ones; all are flat if the projection is known */
    int suspect;                       /* likewise: those in which one eye had any sign of a sphere */

    /* For side by side and top-bottom: the largest picture in the samples that voted for it. */
    struct vg_extent extents[VG_LAYOUTS];
};

/* Samples a track's pictures into `votes`, which start zeroed. `packing` has the tagged layout, if there is one. */
struct vg_layout_sampler {
    enum vg_status (*sample)(void *context, const struct vg_packing *packing, struct vg_layout_votes *votes,
                             struct vg_error *error);
    void *context;
};

/* Most votes need only a sample's first frame, so each is decoded when it is asked for. */
struct vg_layout_sample {
    /* Called for 0, 1 and so on below VG_LAYOUT_SAMPLE_FRAMES, until it gives NULL for a frame that is damaged or past
     * the end. The frames are borrowed. Of eyes that are known to be separate tracks or views, there are only two, and
     * the second is the first's partner. */
    enum vg_status (*read)(void *context, int index, const AVFrame **frame, struct vg_error *error);
    void *context;
    bool is_still; /* the track has only one frame */
};

/* Samples should lie apart in time. `packing` gives the shape, interlacing and flips, and its layout matters only
 * with `layout_known`. */
enum vg_status vg_layout_votes_add(struct vg_layout_votes *votes, const struct vg_packing *packing,
                                   struct vg_layout_sample frames, struct vg_error *error);

/* Whether sampling can stop: one layout leads clearly, or a sample has confirmed the `tagged` one, if there is a tag;
 * and the projection is not in doubt. */
bool vg_layout_votes_suffice(const struct vg_layout_votes *votes, enum vg_layout tagged);

/* VG_LAYOUT_AUTO if no layout won. */
enum vg_layout vg_layout_votes_winner(const struct vg_layout_votes *votes);

/* Fails with the reason that no layout won: the pictures are blank, anaglyph, 2D plus depth, or 2D. */
enum vg_status vg_layout_votes_refuse(const struct vg_layout_votes *votes, const char *name, struct vg_error *error);
