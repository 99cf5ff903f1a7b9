/* What is particular to live jobs: the signal, the age of the reading, and the end. */
#pragma once

#include "daemon/scheduler/run.h"

/* Ends a job that a restart has left without its password. */
void vg_live_begin(struct vg_run *run);
/* Ends a job whose time is up. */
void vg_live_watch(struct vg_run *run);

double vg_live_elapsed_s(const struct vg_job *job);
/* NAN before the first reading. */
double vg_live_reading_age_s(const struct vg_run *run);
bool vg_live_is_current(const struct vg_run *run);

/* `detail` may be NULL. */
void vg_live_set_signal(struct vg_run *run, const char *signal, const char *detail);
/* Takes a VG_MESSAGE_SIGNAL. */
void vg_live_hear(struct vg_run *run, const json_t *message);
/* Takes note of a VG_MESSAGE_FRAME, and counts those that went by while no worker ran. */
void vg_live_take_frame(struct vg_run *run, const struct vg_message *message);
void vg_live_count_dropped(struct vg_run *run, int64_t frames);
/* After a checkpoint. */
void vg_live_note_expiry(struct vg_run *run);

/* Each completes the job's "live" member. */
void vg_live_write(const struct vg_run *run, json_t *shown);
void vg_live_write_end(json_t *shown);
