#include "daemon/store/frame_writer.h"

#include "core/util/files.h"
#include "daemon/store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { UNPARK_BYTES = 2 << 20 };

/* One frame's message. It is parked as it lies here, from `size` on. */
struct vg_parcel {
    STAILQ_ENTRY(vg_parcel) link;
    uint64_t size;
    uint8_t data[];
};

static struct vg_parcel *parcel_new(uint64_t size)
{
    struct vg_parcel *parcel = size <= VG_MAX_MESSAGE_BYTES ? malloc(sizeof *parcel + size) : NULL;
    if (parcel)
        parcel->size = size;
    return parcel;
}

static int64_t parked_size(const struct vg_parcel *parcel)
{
    return (int64_t)(sizeof parcel->size + parcel->size);
}

static void unwrap(const struct vg_parcel *parcel, struct vg_record *record, struct vg_packed *pictures)
{
    vg_message_frame(&(struct vg_message){ VG_MESSAGE_FRAME, parcel->data, parcel->size }, record, pictures);
}

void vg_inbox_init(struct vg_inbox *inbox)
{
    *inbox = (struct vg_inbox){ .parking = -1 };
    STAILQ_INIT(&inbox->parcels);
}

enum vg_status vg_inbox_add(struct vg_inbox *inbox, const struct vg_message *frame, struct vg_error *error)
{
    struct vg_parcel *parcel = parcel_new(frame->size);
    if (!parcel)
        return vg_fail_memory(error);
    memcpy(parcel->data, frame->data, frame->size);
    STAILQ_INSERT_TAIL(&inbox->parcels, parcel, link);
    inbox->bytes += frame->size;
    return VG_OK;
}

bool vg_inbox_is_empty(const struct vg_inbox *inbox)
{
    return inbox->bytes == 0 && inbox->parked_start == inbox->parked_end;
}

int64_t vg_inbox_clear(struct vg_inbox *inbox)
{
    int64_t count = 0;
    for (struct vg_parcel *parcel = STAILQ_FIRST(&inbox->parcels), *next; parcel; parcel = next, count++) {
        next = STAILQ_NEXT(parcel, link);
        free(parcel);
    }
    if (inbox->parking >= 0)
        close(inbox->parking);
    vg_inbox_init(inbox);
    return count;
}

static enum vg_status park(struct vg_intake *intake, const struct vg_parcel *parcel, struct vg_error *error)
{
    int *file = &intake->inbox->parking;
    char path[PATH_MAX];
    if (*file < 0 && (*file = mkostemp(vg_path_join(path, intake->folder, "parked-XXXXXX"), O_CLOEXEC)) >= 0)
        unlink(path);
    if (*file >= 0)
        errno = ENOSPC; /* what a short write means */
    const uint8_t *start = (const uint8_t *)parcel + offsetof(struct vg_parcel, size);
    if (*file < 0 || pwrite(*file, start, (size_t)parked_size(parcel), intake->parked_end) != parked_size(parcel))
        return vg_fail_errno(error, "cannot store frames");
    intake->parked_end += parked_size(parcel);
    return VG_OK;
}

static enum vg_status append(struct vg_intake *intake, const struct vg_parcel *parcel, struct vg_error *error)
{
    struct vg_record record;
    struct vg_packed pictures;
    unwrap(parcel, &record, &pictures);
    return vg_archive_append(intake->archive, &record, &pictures, error);
}

static enum vg_status unpark_one(struct vg_intake *intake, struct vg_error *error)
{
    int file = intake->inbox->parking;
    uint64_t size;
    bool found = pread(file, &size, sizeof size, intake->parked_start) == sizeof size;
    struct vg_parcel *parcel = found ? parcel_new(size) : NULL;
    found = parcel && pread(file, parcel->data, size, intake->parked_start + (off_t)sizeof size) == (ssize_t)size;
    enum vg_status status = found ? append(intake, parcel, error) : vg_fail_errno(error, "cannot read parked frames");
    if (status) {
        free(parcel);
        return status;
    }
    intake->parked_start += parked_size(parcel);
    STAILQ_INSERT_TAIL(&intake->moved, parcel, link);
    return VG_OK;
}

static enum vg_status move(void *context, struct vg_error *error)
{
    struct vg_intake *intake = context;
    enum vg_status status = vg_disk_check(intake->folder, "results", 0, intake->reserve_bytes, error);
    if (STAILQ_EMPTY(&intake->batch)) {
        int64_t enough = intake->parked_start + UNPARK_BYTES;
        while (!status && intake->parked_start < intake->parked_end && intake->parked_start < enough)
            status = unpark_one(intake, error);
    }
    for (struct vg_parcel *parcel; !status && (parcel = STAILQ_FIRST(&intake->batch));) {
        status = intake->to_archive ? append(intake, parcel, error) : park(intake, parcel, error);
        if (!status) {
            STAILQ_REMOVE_HEAD(&intake->batch, link);
            STAILQ_INSERT_TAIL(&intake->moved, parcel, link);
        }
    }
    return status;
}

static void on_moved(void *context, const struct vg_error *error)
{
    struct vg_intake *intake = context;
    struct vg_inbox *inbox = intake->inbox;
    bool unparked = intake->parked_start != inbox->parked_start;
    inbox->parked_start = intake->parked_start;
    inbox->parked_end = intake->parked_end;
    STAILQ_CONCAT(&intake->batch, &inbox->parcels);
    STAILQ_CONCAT(&inbox->parcels, &intake->batch);

    for (struct vg_parcel *parcel = STAILQ_FIRST(&intake->moved), *next; parcel; parcel = next) {
        next = STAILQ_NEXT(parcel, link);
        if (!unparked)
            inbox->bytes -= parcel->size;
        if (intake->to_archive) {
            struct vg_record record;
            struct vg_packed pictures;
            unwrap(parcel, &record, &pictures);
            intake->on_frame(intake->context, &record);
        }
        free(parcel);
    }
    intake->on_moved(intake->context, error);
}

void vg_intake_move(struct vg_intake *intake, struct vg_inbox *inbox, bool to_archive, int64_t reserve_bytes)
{
    intake->inbox = inbox;
    intake->to_archive = to_archive;
    intake->reserve_bytes = reserve_bytes;
    intake->parked_start = inbox->parked_start;
    intake->parked_end = inbox->parked_end;
    STAILQ_INIT(&intake->batch);
    STAILQ_INIT(&intake->moved);
    /* Parked frames are older than those in memory. */
    if (!to_archive || inbox->parked_start == inbox->parked_end)
        STAILQ_CONCAT(&intake->batch, &inbox->parcels);
    vg_work_start(intake->loop, &intake->chore, move, on_moved, intake);
}
