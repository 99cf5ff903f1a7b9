/* Failures: a code for programs and a sentence for people, written where the failure happens. */
#pragma once

enum vg_status {
    VG_OK,
    /* The request */
    VG_BAD_REQUEST,
    VG_BAD_OPTION,
    VG_UNAUTHORIZED,
    VG_FORBIDDEN,
    VG_NOT_FOUND,
    VG_METHOD_NOT_ALLOWED,
    VG_CONFLICT,
    VG_EXPIRED,
    VG_TOO_LARGE,
    VG_QUEUE_FULL,
    /* The media */
    VG_PATH_REFUSED,
    VG_UNREADABLE,
    VG_NOT_VIDEO,
    VG_NOT_STEREO,
    VG_UNSUPPORTED,
    VG_EYES_DIFFER,
    VG_MISSING_FRAME,
    VG_TRUNCATED,
    VG_ADDRESS_REFUSED,
    VG_FEED_REFUSED,
    /* Other files that users hand us */
    VG_BAD_MODEL,
    VG_BAD_CAMERAS,
    VG_BAD_RATINGS,
    VG_BAD_PROFILE,
    VG_BAD_SETTING,
    VG_BAD_SUBTITLES,
    VG_BAD_EDIT,
    VG_EDIT_MISMATCH,
    VG_BAD_WAIVERS,
    /* Our side */
    VG_NO_MEMORY,
    VG_DISK_FULL,
    VG_IO_FAILED,
    VG_STORE_DAMAGED,
    VG_STORE_TOO_NEW,
    VG_WORKER_FAILED,
    VG_INTERRUPTED,
    VG_UNAVAILABLE,
    VG_STATUS_COUNT
};

struct vg_error {
    enum vg_status status;
    char detail[768]; /* names the cause and the remedy; may quote bytes that are not UTF-8 */
};

void vg_error_set(struct vg_error *error, enum vg_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fills `error` and yields `status`. A macro, so that analysers see which status comes back. */
#define vg_fail(error, status, ...) (vg_error_set(error, status, __VA_ARGS__), (enum vg_status)(status))
#define vg_fail_memory(error) vg_fail(error, VG_NO_MEMORY, "out of memory")

/* Appends errno's text to the message. ENOSPC and EDQUOT give VG_DISK_FULL, the rest VG_IO_FAILED. */
#define vg_fail_errno(error, ...) (vg_error_set_errno(error, __VA_ARGS__) ? VG_DISK_FULL : VG_IO_FAILED)
_Bool vg_error_set_errno(struct vg_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The status as the API spells it, such as "eyes-differ", and back (VG_WORKER_FAILED if unknown). */
const char *vg_status_code(enum vg_status status);
enum vg_status vg_status_from_code(const char *code);
