/* The report's advice on depth, as figures and as sentences. */
#pragma once

#include "api/report/assessment.h"

/* Why no figures are advised. */
enum vg_withheld {
    VG_NOT_WITHHELD,
    VG_WITHHELD_INVALID_DEPTH, /* no frame's depth is that of the finished shot, as when the eyes are swapped */
    VG_WITHHELD_LOW_CONFIDENCE,
};

/* What advice is given on: one shot, or all of them. */
struct vg_advice_basis {
    int first_shot, shot_count;
    bool is_clip, measured;
    enum vg_withheld withheld;
    double confidence;
    const struct vg_finding_type *fix_first; /* a fault that distorts the measured depth, or NULL */

    /* The rest is used only if nothing is withheld. */
    int deepest_shot;   /* which sets the baseline */
    int shots_left_out; /* whose own advice is withheld */
    struct vg_depth_range depth;
    double shift_percent, score_after_shift, score_after_shot_shifts;
};

/* Null if nothing is measured. A new reference, or NULL when out of memory. */
json_t *vg_json_advice(const struct vg_assessment *assessment, const struct vg_advice_basis *basis);
