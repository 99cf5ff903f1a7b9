/* The daemon's log: the journal under systemd, and stderr otherwise. Control characters are escaped. */
#pragma once

#include <syslog.h>

/* `priority` is syslog's. `job_id` may be NULL. */
void vg_log(int priority, const char *job_id, const char *format, ...) __attribute__((format(printf, 3, 4)));
