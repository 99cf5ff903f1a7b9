/* The running daemon: the loop, its signals, and its notifications to systemd. */
#pragma once

#include "daemon/flags.h"
#include "daemon/settings.h"

/* Checks as much as can be checked without starting. A folder that is missing is only logged. */
enum vg_status vg_service_check(const struct vg_config *config, struct vg_error *error);

/* Serves until SIGTERM or SIGINT. On SIGHUP it reloads `config`, with the same `flags`. */
enum vg_status vg_service_run(struct vg_config *config, const struct vg_flags *flags, struct vg_error *error);
