#include "core/util/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const char *const codes[VG_STATUS_COUNT] = {
    [VG_OK] = "ok",
    [VG_BAD_REQUEST] = "bad-request",
    [VG_BAD_OPTION] = "bad-option",
    [VG_UNAUTHORIZED] = "unauthorized",
    [VG_FORBIDDEN] = "forbidden",
    [VG_NOT_FOUND] = "not-found",
    [VG_METHOD_NOT_ALLOWED] = "method-not-allowed",
    [VG_CONFLICT] = "conflict",
    [VG_EXPIRED] = "expired",
    [VG_TOO_LARGE] = "too-large",
    [VG_QUEUE_FULL] = "queue-full",
    [VG_PATH_REFUSED] = "path-refused",
    [VG_UNREADABLE] = "unreadable",
    [VG_NOT_VIDEO] = "not-video",
    [VG_NOT_STEREO] = "not-stereo",
    [VG_UNSUPPORTED] = "unsupported",
    [VG_EYES_DIFFER] = "eyes-differ",
    [VG_MISSING_FRAME] = "missing-frame",
    [VG_TRUNCATED] = "truncated",
    [VG_ADDRESS_REFUSED] = "address-refused",
    [VG_FEED_REFUSED] = "feed-refused",
    [VG_BAD_MODEL] = "bad-model",
    [VG_BAD_CAMERAS] = "bad-cameras",
    [VG_BAD_RATINGS] = "bad-ratings",
    [VG_BAD_PROFILE] = "bad-profile",
    [VG_BAD_SETTING] = "bad-setting",
    [VG_BAD_SUBTITLES] = "bad-subtitles",
    [VG_BAD_EDIT] = "bad-edit",
    [VG_EDIT_MISMATCH] = "edit-mismatch",
    [VG_BAD_WAIVERS] = "bad-waivers",
    [VG_NO_MEMORY] = "no-memory",
    [VG_DISK_FULL] = "disk-full",
    [VG_IO_FAILED] = "io-failed",
    [VG_STORE_DAMAGED] = "store-damaged",
    [VG_STORE_TOO_NEW] = "store-too-new",
    [VG_WORKER_FAILED] = "worker-failed",
    [VG_INTERRUPTED] = "interrupted",
    [VG_UNAVAILABLE] = "unavailable",
};

void vg_error_set(struct vg_error *error, enum vg_status status, const char *format, ...)
{
    /* Formatted apart, so that a message may quote the one it replaces. */
    struct vg_error next = { .status = status };

    va_list values;
    va_start(values, format);
    vsnprintf(next.detail, sizeof next.detail, format, values);
    va_end(values);

    *error = next;
}

bool vg_error_set_errno(struct vg_error *error, const char *format, ...)
{
    int cause = errno;
    bool full = cause == ENOSPC || cause == EDQUOT;
    char what[sizeof error->detail - 128], why[128];

    va_list values;
    va_start(values, format);
    vsnprintf(what, sizeof what, format, values);
    va_end(values);

    vg_error_set(error, full ? VG_DISK_FULL : VG_IO_FAILED, "%s: %s", what, strerror_r(cause, why, sizeof why));
    return full;
}

const char *vg_status_code(enum vg_status status)
{
    return codes[status];
}

enum vg_status vg_status_from_code(const char *code)
{
    for (int status = VG_OK + 1; code && status < VG_STATUS_COUNT; status++)
        if (strcmp(code, codes[status]) == 0)
            return status;
    return VG_WORKER_FAILED;
}
