#include "daemon/store/frame_writer.h"

#include "core/util/files.h"
#include "daemon/store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How much of a spill file one write reads back, which bounds its memory. */
enum { UNSPILL_BYTES = 2 << 20 };

/* One frame from a worker. Only this process reads a spill file, so the struct is written there as it is. */
struct vg_frame_message {
    STAILQ_ENTRY(vg_frame_message) link;
    size_t size; /* of the struct with its pictures */
    struct vg_record record;
    uint8_t pictures[];
};

void vg_inbox_init(struct vg_inbox *inbox)
{
    *inbox = (struct vg_inbox){ .frames = STAILQ_HEAD_INITIALIZER(inbox->frames), .spill_file = -1 };
}

enum vg_status vg_inbox_add(struct vg_inbox *inbox, const struct vg_message *message, struct vg_error *error)
{
    struct vg_frame_message head = { 0 };
    struct vg_packed_pictures pictures;
    vg_message_frame(message, &head.record, &pictures);
    head.size = sizeof head + pictures.size;

    struct vg_frame_message *frame = malloc(head.size);
    if (!frame)
        return vg_fail_memory(error);
    *frame = head;
    memcpy(frame->pictures, pictures.data, pictures.size);

    STAILQ_INSERT_TAIL(&inbox->frames, frame, link);
    inbox->bytes += frame->size;
    return VG_OK;
}

static bool has_spilled_frames(const struct vg_inbox *inbox)
{
    return inbox->spilled.start < inbox->spilled.end;
}

bool vg_inbox_is_empty(const struct vg_inbox *inbox)
{
    return inbox->bytes == 0 && !has_spilled_frames(inbox);
}

int64_t vg_inbox_clear(struct vg_inbox *inbox)
{
    int64_t count = 0;
    for (struct vg_frame_message *frame = STAILQ_FIRST(&inbox->frames), *next; frame; frame = next, count++) {
        next = STAILQ_NEXT(frame, link);
        free(frame);
    }

    if (inbox->spill_file >= 0)
        close(inbox->spill_file);
    vg_inbox_init(inbox);
    return count;
}

static enum vg_status spill(struct vg_frame_writer *writer, const struct vg_frame_message *frame,
                            struct vg_error *error)
{
    struct vg_inbox *inbox = writer->inbox;
    if (inbox->spill_file < 0) {
        char path[PATH_MAX];
        inbox->spill_file = mkostemp(vg_path_join(path, writer->folder, "spill-XXXXXX"), O_CLOEXEC);
        if (inbox->spill_file < 0)
            return vg_fail_errno(error, "cannot store frames");
        unlink(path);
    }

    errno = ENOSPC; /* a short write sets no errno, and means a full disk */
    if (pwrite(inbox->spill_file, frame, frame->size, writer->spilled.end) != (ssize_t)frame->size)
        return vg_fail_errno(error, "cannot store frames");
    writer->spilled.end += (int64_t)frame->size;
    return VG_OK;
}

static enum vg_status append(struct vg_frame_writer *writer, struct vg_frame_message *frame, struct vg_error *error)
{
    struct vg_packed_pictures pictures = { frame->pictures, frame->size - sizeof *frame };
    return vg_archive_append(writer->archive, &frame->record, &pictures, error);
}

/* Moves the oldest spilled frame to the archive. */
static enum vg_status unspill(struct vg_frame_writer *writer, struct vg_error *error)
{
    int file = writer->inbox->spill_file;
    struct vg_frame_message head, *frame = NULL;
    if (pread(file, &head, sizeof head, writer->spilled.start) == sizeof head && head.size >= sizeof head)
        frame = malloc(head.size);

    bool found = frame && pread(file, frame, head.size, writer->spilled.start) == (ssize_t)head.size;
    enum vg_status status = found ? append(writer, frame, error) : vg_fail_errno(error, "cannot read spilled frames");
    if (status) {
        free(frame);
        return status;
    }

    writer->spilled.start += (int64_t)frame->size;
    STAILQ_INSERT_TAIL(&writer->written, frame, link);
    return VG_OK;
}

/* Runs on a thread of the pool. */
static enum vg_status write_frames(void *context, struct vg_error *error)
{
    struct vg_frame_writer *writer = context;
    enum vg_status status =
        vg_disk_check(vg_disk_free_bytes(writer->folder), "results", 0, writer->reserve_bytes, error);

    if (STAILQ_EMPTY(&writer->pending)) {
        int64_t limit = writer->spilled.start + UNSPILL_BYTES;
        while (!status && writer->spilled.start < writer->spilled.end && writer->spilled.start < limit)
            status = unspill(writer, error);
    }

    for (struct vg_frame_message *frame; !status && (frame = STAILQ_FIRST(&writer->pending));) {
        status = writer->to_archive ? append(writer, frame, error) : spill(writer, frame, error);
        if (!status) {
            STAILQ_REMOVE_HEAD(&writer->pending, link);
            STAILQ_INSERT_TAIL(&writer->written, frame, link);
        }
    }
    return status;
}

static void on_written(void *context, const struct vg_error *error)
{
    struct vg_frame_writer *writer = context;
    struct vg_inbox *inbox = writer->inbox;
    bool from_memory = writer->spilled.start == inbox->spilled.start;
    inbox->spilled = writer->spilled;

    /* Frames that were not written go back, ahead of those that have arrived since. */
    STAILQ_CONCAT(&writer->pending, &inbox->frames);
    STAILQ_CONCAT(&inbox->frames, &writer->pending);

    for (struct vg_frame_message *frame = STAILQ_FIRST(&writer->written), *next; frame; frame = next) {
        next = STAILQ_NEXT(frame, link);
        if (from_memory)
            inbox->bytes -= frame->size;
        if (writer->to_archive)
            writer->on_frame(writer->context, &frame->record);
        free(frame);
    }

    writer->on_moved(writer->context, error);
}

void vg_frame_writer_start(struct vg_frame_writer *writer, struct vg_inbox *inbox, bool to_archive,
                           int64_t reserve_bytes)
{
    writer->inbox = inbox;
    writer->to_archive = to_archive;
    writer->reserve_bytes = reserve_bytes;
    writer->spilled = inbox->spilled;
    STAILQ_INIT(&writer->pending);
    STAILQ_INIT(&writer->written);

    /* Spilled frames are older than those in memory, so they must reach the archive first. */
    if (!to_archive || !has_spilled_frames(inbox))
        STAILQ_CONCAT(&writer->pending, &inbox->frames);
    vg_work_start(writer->loop, &writer->work, write_frames, on_written, writer);
}
