/* Every tuning constant of the dense matcher. The values are in params.c. Most are empirical.
 *
 * Pixels are those of the small picture. Costs are in the units of the match_costs kernel: a census bit is 2, and
 * unrelated pixels come to about 35. */
#pragma once

#include "core/measure/dense/cost_volume.h"

struct vg_dense_params {
    /* Which frames can be measured, and with what confidence. */
    struct {
        int min_side_px;        /* a smaller picture has too little detail */
        int min_keypoints;      /* and so has one with fewer */
        double min_correlation; /* of the eyes' gradients, if no keypoints match */
        double min_area;        /* the share of the picture that is trusted: a title on black has less */
        double min_detail;      /* the share of strong gradients that match: unrelated pictures have less */
        double full_confidence; /* sqrt(area x detail) of a perfect pair, which still has occlusions */
    } frame;

    /* Dark and flat pictures are stretched as they shrink, so that rounding does not erase their texture. */
    struct {
        int target_levels; /* leaves headroom for the brightest and darkest 0.5 % */
        double min_gain;   /* less is not worth shrinking the picture again */
        double max_gain;   /* of this stretch, and between the eyes: more only amplifies noise */
    } stretch;

    /* Whole-pixel matching, coarse and fine: see matcher.h. */
    struct {
        struct vg_cost_params costs; /* a match outside the other eye costs more than a true one, less than a false */
        struct vg_smoothness smoothness; /* in cost units, and levels */
        int min_margin;                  /* in cost units: a label that wins by less is ambiguous */
        int edge_px; /* no match counts this close to the right eye's edge, where what it cannot see finds false ones */
    } match;

    /* The test of trust: see trust.h. */
    struct {
        double strong_medians;   /* a strong gradient, in median differences between the eyes: 4 is 3.8 sigma */
        int confident_margin;    /* in cost units: a label that wins by this is confident */
        double margin_per_level; /* plus this for each level of a strong gradient, since grain wins by chance */
        double confident_vote;   /* where a strong gradient's vote is 1 */
        double label_vote_share; /* of that vote, over the whole picture: banding in a sky is often confident too */
        double min_votes;        /* rejects speckles */
        double votes_per_px;     /* on top of that: rejects noise */
        double peak_area;        /* a share of the picture: dark and compressed areas make smaller peaks */
    } trust;

    /* Shares of the picture that the outermost depths need: see label_span.h. */
    struct {
        double min_area;         /* half of a small ball's */
        double nearer_gap_area;  /* added for each picture width of gap, in front of the scene */
        double farther_gap_area; /* and behind it, where both eyes see only through an opening wider than the gap */
    } span;

    /* The search of the coarse match. */
    struct {
        double reach;          /* in widths, either way: 35 %, plus what roll and zoom add */
        double extended_reach; /* in widths, on a side where the scene passes `extend_beyond` */
        double extend_beyond;  /* in widths: a scene that reaches this far may go on past the search */
        double margin_px;      /* added to both ends of the range that is found, for its rounding */
    } coarse;

    /* The rule for repeats: see repeats.h. */
    struct {
        int margin_labels;   /* how far past the outermost labels a curve looks for the next period */
        int max_samples;     /* a label's curve is estimated from this many of its pixels */
        int max_cost;        /* in levels of gradient: truncates outliers. Times `max_samples`, it must fit 16 bits. */
        double max_dip_cost; /* as a share of a blank picture's cost: chance gets down to about this */

        /* A dip counts within this share of the way from the best cost to a blank picture's. The share is strict in
         * front of the scene, because to move a real object back would hide the worst of it. */
        double nearer_tolerance, farther_tolerance;
    } repeats;

    /* Filling what was not matched: see hole_fill.h. */
    struct {
        double background_length; /* in widths: a hole this much longer than occlusion explains is sky or a wall */
        double background_share;  /* it goes back to the depth that this share of the pixels above and below reach */
        struct vg_smoothness smoothness; /* of the last pass, in the units of the prior_costs kernel */
    } fill;

    struct vg_vote_params subpixel;
};

extern const struct vg_dense_params vg_dense_params;
