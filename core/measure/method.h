/* A way to find a frame's depth. Its result depends on the pictures alone: never on the thread, the CPU, or the frames
 * that a workspace has seen before. Resuming a job and splitting it across a farm both rest on that. */
#pragma once

#include "core/measure/frame.h"

/* What `prepare` made of a frame and its neighbours. NULL past the clip's ends, and for black or damaged frames. */
struct vg_prepared {
    const void *previous, *current, *next;
};

struct vg_method {
    const char *name;
    int most_threads; /* for a method whose memory would otherwise outgrow a worker; 0 for any number */

    /* A workspace serves one thread. All are opened before any is used. */
    enum vg_status (*open)(void **workspace, const struct vg_eye_format *format, struct vg_error *error);
    void (*close)(void *workspace);

    /* Only for a method that looks at neighbouring frames: what they need to know of this one, freed with free(). */
    enum vg_status (*prepare)(void *workspace, const struct vg_frame *frame, void **prepared, struct vg_error *error);

    /* A frame that cannot be measured is no error: it gets a reason. Both eyes have an active area. */
    enum vg_status (*measure)(void *workspace, const struct vg_frame *frame, const struct vg_prepared *prepared,
                              struct vg_depth *depth, struct vg_error *error);
};

extern const struct vg_method vg_method_dense, vg_method_sift;
