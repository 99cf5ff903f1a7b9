/* Divides a review's frames into shots and takes.
 *
 * Shots are what a report lists: the edit's if there is one, and otherwise those that are detected (shots/shots.h). But
 * an edit may lack a cut that the picture has, as inside a nested sequence. So the checks and the corrections work on
 * takes, which end wherever either the edit or the picture has a cut or a transition. */
#pragma once

#include "core/judge/editorial.h"
#include "core/judge/extremes.h"
#include "core/judge/finding_type.h"
#include "core/util/list.h"

/* A shot, or a take. Waived findings are left out of its grade and its types. */
struct vg_shot {
    const char *name; /* from the edit; NULL without one, and for a take */
    int64_t first, count, scored;
    int64_t mixed_before, mixed_after;   /* frames at its ends that are in a dissolve or a wipe */
    double confidence;                   /* the mean over its scored frames; NAN if there are none */
    struct vg_depth_range depth;         /* of its frames with valid depth, once findings are detected; or NAN */
    enum vg_grade grade;                 /* the worst severity among the findings that touch it */
    bool has_type[VG_MAX_FINDING_TYPES]; /* among those findings */
    bool has_waived[VG_MAX_FINDING_TYPES];
};

typedef VG_LIST(struct vg_shot) vg_shot_list;

/* Fills two empty lists with where each shot and each take is, and the shots' names. records[0] is the job's frame
 * `first`. False when out of memory. */
bool vg_find_takes(const struct vg_record *records, int64_t first, int64_t count, const struct vg_editorial *editorial,
                   vg_shot_list *shots, vg_shot_list *takes);
