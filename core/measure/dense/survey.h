/* A rough match at half size over every disparity that could be shown. However small an object, and however far it has
 * leapt, it is looked for; the fine match then needs to search only where something was found. */
#pragma once

#include "core/measure/dense/specks.h"
#include "core/measure/dense/views.h"

/* Serves one thread. */
struct vg_survey {
    struct vg_plane labels[2], support[2];
    struct vg_rect window;
    struct vg_matches matches;
    struct vg_survivors survivors;

    /* The findings, unless there are no survivors. The range is in the window's own pixels. */
    struct vg_range range;
    struct vg_likeness likeness;
};

void vg_survey_take(struct vg_survey *survey, struct vg_arena *pool, int width, int height);

enum vg_status vg_survey_run(struct vg_survey *survey, struct vg_stage *stage, struct vg_matcher *matcher,
                             struct vg_speck_run *runs, struct vg_error *error);

/* A vg_disparity_guess, at a pixel of the small left eye inside the window. */
float vg_survey_guess(const void *context, int x, int y);
