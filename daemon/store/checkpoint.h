/* A running job's results on disk: its archive, and the totals over it. All of these block. */
#pragma once

#include "core/judge/summary.h"
#include "core/record/archive.h"

/* After a restart, before anything reads: cuts what a crash left torn beyond the `synced` frames, and counts the rest.
 */
enum vg_status vg_checkpoint_recover(const char *folder, int64_t synced, int64_t *count, struct vg_error *error);

/* Opens an archive that holds `count` sound frames, and totals every frame that it has ever held. */
enum vg_status vg_checkpoint_resume(const char *folder, int64_t count, const struct vg_viewing *viewing,
                                    struct vg_archive **archive, struct vg_totals **tally, struct vg_error *error);

struct vg_checkpoint {
    const char *folder;
    int64_t synced, count; /* frames from `synced` to `count - 1` are to be made durable */

    /* For a live job, whose old frames then go: its totals over `count` frames, and the windows to keep. */
    struct vg_totals *totals;
    int pictures_s, numbers_s;
    int64_t oldest; /* set: the first frame whose numbers are still there */
};

enum vg_status vg_checkpoint_write(struct vg_checkpoint *checkpoint, struct vg_error *error);
