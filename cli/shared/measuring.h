/* Measuring a clip into an archive, for the commands that do so without the daemon. */
#pragma once

#include "cli/shared/judging.h"
#include "cli/shared/terminal.h"
#include "core/measure/pipeline/pipeline.h"

/* It borrows the arguments. The caller releases `plan`. */
struct vg_measuring {
    const json_t *options;
    struct vg_input input;
    int threads;
    json_t *plan;

    /* Optional: set them before running. */
    bool keep_pictures;
    const char *label; /* of the progress bar */

    struct vg_progress progress;
    double stage_cpu_s[VG_STAGES];
};

/* Takes the clip from the operands, CLIP or LEFT RIGHT, and reads --threads. Gives the options a name if they lack one.
 */
enum vg_status vg_measuring_init(struct vg_measuring *measuring, const struct vg_arguments *arguments,
                                 struct vg_error *error);

enum vg_status vg_measuring_probe(struct vg_measuring *measuring, struct vg_error *error);

/* Probes the clip, and has `judging` admit it. */
enum vg_status vg_measuring_admit(struct vg_measuring *measuring, struct vg_judging *judging, struct vg_error *error);

/* Measures what was probed into a new archive in `folder`. It fails once vg_check_interrupt does. */
enum vg_status vg_measuring_run(struct vg_measuring *measuring, const char *folder, struct vg_error *error);

/* The job that has ended, as far as judging needs it. NULL when out of memory. */
json_t *vg_measuring_job(const struct vg_measuring *measuring);
