/* The job engine: the store, the queue and the worker pool, on one libuv loop. */
#pragma once

#include "api/jobs.h"

#include <uv.h>

enum { VG_MAX_SRUN_ARGUMENTS = 64 };

/* The engine copies what it keeps. Lists end in NULL. */
struct vg_engine_settings {
    const char *state_dir;      /* exists already */
    const char *spool_dir;      /* uploads; NULL for a folder in the state directory */
    const char *worker_program; /* the path of `vergence` */
    const char *profile_dir;
    const char *const *media_roots;
    const char *const *allowed_hosts;
    const char *webhook_secret; /* NULL to use one kept in the state directory */

    int workers; /* file jobs at once */
    int threads; /* cores that they share */
    int max_live_jobs, max_queued_jobs;
    int worker_memory_mb, worker_stall_s;
    int disk_reserve_mb;
    int retention_days; /* 0 keeps results until they are deleted */
    int live_pictures_s, live_numbers_s;

    bool slurm;
    const char *const *srun_arguments;
    int slurm_range_frames, slurm_max_steps, slurm_cpus;
};

struct vg_engine;

/* Takes the state directory for itself, refuses a newer store untouched, and resumes unfinished jobs. */
enum vg_status vg_engine_open(struct vg_engine **opened, uv_loop_t *loop, const struct vg_engine_settings *settings,
                              struct vg_error *error);
struct vg_jobs *vg_engine_jobs(struct vg_engine *engine);

/* Takes new settings, all but the directories. Running workers keep theirs. */
enum vg_status vg_engine_reload(struct vg_engine *engine, const struct vg_engine_settings *settings,
                                struct vg_error *error);

/* Ends the workers and closes its handles, so that the loop runs dry. Unfinished jobs go on at the next start. */
void vg_engine_stop(struct vg_engine *engine);
/* After the loop has run dry. */
void vg_engine_close(struct vg_engine *engine);
