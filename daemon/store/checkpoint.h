/* A running job's results on disk: making them durable, and picking them up after a restart. All of these block. */
#pragma once

#include "core/judge/verdict/summary.h"
#include "core/record/archive.h"

/* Called after a restart, before anything reads. Truncates what a crash left torn after the `synced` frames, and counts
 * the frames that remain. */
enum vg_status vg_checkpoint_recover(const char *folder, int64_t synced, int64_t *count, struct vg_error *error);

/* Opens an archive that holds `count` intact frames, and totals every frame that it has ever held. The caller owns both
 * results, which are NULL after a failure. */
enum vg_status vg_checkpoint_resume(const char *folder, int64_t count, const struct vg_viewing *viewing,
                                    struct vg_archive **archive, struct vg_totals **totals, struct vg_error *error);

struct vg_checkpoint {
    const char *folder;
    int64_t synced, count; /* the frames from `synced` to `count - 1` are to be made durable */

    /* Only for a live job, whose old frames are then deleted. */
    struct vg_totals *totals;  /* over `count` frames */
    int pictures_s, numbers_s; /* how long pictures and records are kept */
    int64_t oldest;            /* output: the first frame whose record is still stored */
};

enum vg_status vg_checkpoint_write(struct vg_checkpoint *checkpoint, struct vg_error *error);
