/* The engine's settings, and its own copies of them. A reload adds a copy and keeps the old ones, so that work on other
 * threads can go on reading the one that it began with. */
#pragma once

#include "core/util/list.h"
#include "core/util/status.h"

enum { VG_MAX_SRUN_ARGUMENTS = 64 };

/* Lists end in NULL. */
struct vg_engine_settings {
    const char *state_dir;      /* must exist */
    const char *spool_dir;      /* for uploads; NULL for a folder in the state directory */
    const char *worker_program; /* the path of `vergence` */
    const char *profile_dir;
    const char *const *media_roots;
    const char *const *allowed_hosts;
    const char *webhook_secret; /* NULL to use one kept in the state directory */

    int workers; /* local batch jobs at once */
    int threads; /* the cores that they share */
    int max_live_jobs, max_queued_jobs;
    int worker_memory_mb, worker_stall_s;
    int disk_reserve_mb;
    int retention_days; /* 0 keeps results until they are deleted */
    int live_pictures_s, live_numbers_s;

    bool slurm;
    const char *const *srun_arguments;
    int slurm_range_frames, slurm_max_steps, slurm_cpus;
};

struct vg_settings_copy {
    /* Without the state and spool directories. Each media root is listed both as given and with its links resolved. */
    struct vg_engine_settings values;
    struct vg_settings_copy *older;
    VG_LIST(void *) allocations;
    bool out_of_memory;
};

/* Without a webhook secret it reads the one in `secret_path`, creating it first if necessary. NULL on failure. */
struct vg_settings_copy *vg_settings_copy_new(const struct vg_engine_settings *settings, const char *secret_path,
                                              struct vg_error *error);
void vg_settings_copies_free(struct vg_settings_copy *newest);
