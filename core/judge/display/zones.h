/* The comfort paper's three zones and its score, and the one function that judges a frame by them. */
#pragma once

#include "core/judge/display/display.h"
#include "core/record/record.h"

/* The comfortable viewing range, the uncomfortable one on either side of it, and divergence. */
enum vg_zone { VG_ZONE_CVR, VG_ZONE_NCVR, VG_ZONE_DIV };

/* Shares of the active picture, which add up to 1. */
struct vg_zones {
    double cvr, ncvr, div;
};

/* A frame as it appears on one display. Every member is NAN for a frame that was not measured. */
struct vg_judged_frame {
    double score;
    struct vg_zones zones;
    double near_percent, median_percent, far_percent; /* with the shift applied */
};

struct vg_judged_frame vg_judge_frame(const struct vg_record *record, const struct vg_viewing *viewing);

/* The zone of a disparity that already includes the shift. */
enum vg_zone vg_zone_of(const struct vg_limits *limits, double disparity_percent);

struct vg_zones vg_zones_of(const struct vg_distribution *distribution, const struct vg_viewing *viewing);

/* Equation 9: 100 (cvr + k ncvr) / (cvr + ncvr + div). */
double vg_score_of(struct vg_zones zones, double k);
