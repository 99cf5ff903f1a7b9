/* The work done on one frame, apart from which thread does it and when. */
#pragma once

#include "core/measure/evidence/gather.h"
#include "core/measure/pipeline/pipeline.h"

/* A frame in flight. Starts zeroed, and is used again for later frames. */
struct vg_slot {
    struct vg_pair *pair; /* until the frame is measured */
    bool damaged;
    struct vg_frame frame;
    void *prepared;
    struct vg_record record;
    struct vg_packed packed;
};

/* What one thread works with. */
struct vg_bench {
    const struct vg_method *method;
    struct vg_eye_format format;
    void *workspace;
    struct vg_gatherer *gatherer;
    struct vg_depth depth;
    double clock_s, stage_cpu_s[VG_STAGES];
};

enum vg_status vg_bench_open(struct vg_bench *bench, const struct vg_method *method, const struct vg_eye_format *format,
                             struct vg_error *error);
void vg_bench_close(struct vg_bench *bench);

/* Charges to `stage` the CPU time that this thread has used since the last call. */
void vg_bench_charge(struct vg_bench *bench, enum vg_stage stage);

/* The work that needs no neighbours, on the slot's new pair. Only with `prepare` is the method's own step run. */
enum vg_status vg_slot_unpack(struct vg_slot *slot, struct vg_bench *bench, bool prepare, struct vg_error *error);

/* Fills the record and the packed pictures. */
enum vg_status vg_slot_measure(struct vg_slot *slot, struct vg_bench *bench, const struct vg_prepared *prepared,
                               const struct vg_history *history, struct vg_error *error);

void vg_slot_release_pair(struct vg_slot *slot);
void vg_slot_free(struct vg_slot *slot);
