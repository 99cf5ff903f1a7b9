/* The engine's own copies of its settings. A reload adds a copy and keeps the old ones, so that work on other threads
 * can go on reading the one that it began with. */
#pragma once

#include "daemon/scheduler/engine.h"

struct vg_settings_copy {
    /* With no directories. Each media root is here both as it was given and with its links resolved. */
    struct vg_engine_settings values;
    struct vg_settings_copy *older;
    void **blocks;
    size_t block_count;
    bool out_of_memory;
};

/* Puts a copy in front of `*newest`. Without a webhook secret it takes the one in `secret_path`, made if need be. */
enum vg_status vg_settings_push(struct vg_settings_copy **newest, const struct vg_engine_settings *settings,
                                const char *secret_path, struct vg_error *error);
void vg_settings_free(struct vg_settings_copy *newest);
