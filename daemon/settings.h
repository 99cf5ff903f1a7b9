/* Loads the daemon's configuration from the defaults, the settings file and the flags. */
#pragma once

#include "daemon/setting_table.h"

/* Flags override the file, which may be NULL. On a reload, the settings that need a restart keep their values from
 * `running`; otherwise that is NULL. Their strings are shared, so they stay valid when `running` is closed. After a
 * failure there is nothing to close. */
enum vg_status vg_config_load(struct vg_config *config, const char *file, const json_t *flags,
                              const struct vg_config *running, struct vg_error *error);
void vg_config_close(struct vg_config *config);
