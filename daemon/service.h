/* The running daemon: the loop, its signals, and what it tells systemd. */
#pragma once

#include "daemon/flags.h"
#include "daemon/settings.h"

/* What starting would refuse, as far as that can be known without starting. Logs what is only doubtful. */
enum vg_status vg_service_check(const struct vg_config *config, struct vg_error *error);

/* Serves until SIGTERM or SIGINT. On SIGHUP it loads `config` anew, by `flags`. */
enum vg_status vg_service_run(struct vg_config *config, const struct vg_flags *flags, struct vg_error *error);
