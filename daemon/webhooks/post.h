/* One HTTP POST to a webhook, signed with HMAC-SHA256 over its timestamp and body. */
#pragma once

#include "core/util/status.h"

#include <stdbool.h>

struct vg_post {
    const char *url, *body, *secret;
    const char *const *allowed_hosts;
    const _Atomic bool *give_up; /* cancels the request; polled about once a second */
};

/* Blocks for up to 15 seconds. VG_ADDRESS_REFUSED is final; VG_UNAVAILABLE is worth another try. No message quotes
 * more of the URL than its host. */
enum vg_status vg_post_send(const struct vg_post *post, struct vg_error *error);
