#include "api/protocol/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

/* The last byte is the protocol's version, since a farm node can have another release installed. */
#define MAGIC                                                                                                          \
    {                                                                                                                  \
        'V', 'G', 'W', 2                                                                                               \
    }

struct header {
    char magic[4];
    uint32_t type, size;
};

static enum vg_status send_parts(FILE *out, enum vg_message_type type, const struct iovec *parts, int count,
                                 struct vg_error *error)
{
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += parts[i].iov_len;
    if (size > VG_MAX_MESSAGE_BYTES) /* only a plan can be this large */
        return vg_fail(error, VG_TOO_LARGE, "the clip's index is over %d MB; split the clip",
                       VG_MAX_MESSAGE_BYTES >> 20);

    flockfile(out);
    bool sent = fwrite(&(struct header){ MAGIC, type, size }, sizeof(struct header), 1, out);
    for (int i = 0; sent && i < count; i++)
        sent = !parts[i].iov_len || fwrite(parts[i].iov_base, parts[i].iov_len, 1, out);
    sent = sent && fflush(out) == 0;
    funlockfile(out);

    return sent ? VG_OK : vg_fail_errno(error, "cannot write to the daemon");
}

enum vg_status vg_message_send(FILE *out, enum vg_message_type type, json_t *body, struct vg_error *error)
{
    /* Numbers keep all their digits, since a plan must come back exactly. */
    char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);

    enum vg_status status =
        text ? send_parts(out, type, &(struct iovec){ text, strlen(text) }, 1, error) : vg_fail_memory(error);
    free(text);
    return status;
}

enum vg_status vg_message_send_frame(FILE *out, const struct vg_record *record,
                                     const struct vg_packed_pictures *pictures, struct vg_error *error)
{
    const struct iovec parts[] = { { &(uint32_t){ sizeof *record }, sizeof(uint32_t) },
                                   { (void *)record, sizeof *record },
                                   { pictures->data, pictures->size } };
    return send_parts(out, VG_MESSAGE_FRAME, parts, 3, error);
}

enum vg_status vg_message_feed(struct vg_message_reader *reader, const void *bytes, size_t size, struct vg_error *error)
{
    if (!size)
        return VG_OK;

    if (reader->start) {
        memmove(reader->buffer, reader->buffer + reader->start, reader->end - reader->start);
        reader->end -= reader->start;
        reader->start = 0;
    }

    if (reader->end + size > reader->capacity) {
        size_t capacity = 2 * (reader->end + size);
        uint8_t *buffer = realloc(reader->buffer, capacity);
        if (!buffer)
            return vg_fail_memory(error);
        reader->buffer = buffer;
        reader->capacity = capacity;
    }

    memcpy(reader->buffer + reader->end, bytes, size);
    reader->end += size;
    return VG_OK;
}

/* 0 if the message does not hold that many bytes. */
static size_t record_size(const struct vg_message *frame)
{
    uint32_t size = 0;
    if (frame->size >= sizeof size)
        memcpy(&size, frame->data, sizeof size);
    return sizeof size + size <= frame->size ? size : 0;
}

void vg_message_frame(const struct vg_message *message, struct vg_record *record, struct vg_packed_pictures *pictures)
{
    size_t pictures_offset = sizeof(uint32_t) + record_size(message);
    vg_record_read(record, message->data + sizeof(uint32_t), record_size(message));
    *pictures =
        (struct vg_packed_pictures){ (uint8_t *)message->data + pictures_offset, message->size - pictures_offset };
}

static bool is_valid_frame(const struct vg_message *message)
{
    if (record_size(message) == 0)
        return false;

    struct vg_record record;
    struct vg_packed_pictures pictures;
    vg_message_frame(message, &record, &pictures);
    return vg_record_is_valid(&record) && pictures.size <= VG_MAX_PACKED_BYTES;
}

/* The version is a control character, so no text passes for a header. Another version's is left to be refused. */
static void skip_preamble(struct vg_message_reader *reader)
{
    static const char magic[] = MAGIC;
    while (reader->preamble_budget > 0 && reader->end - reader->start >= sizeof magic) {
        const uint8_t *next = reader->buffer + reader->start;
        if (memcmp(next, magic, sizeof magic - 1) == 0 && next[sizeof magic - 1] < '\t') {
            reader->preamble_budget = 0;
        } else {
            reader->start++;
            reader->preamble_budget--;
        }
    }
}

enum vg_status vg_message_next(struct vg_message_reader *reader, struct vg_message *message, struct vg_error *error)
{
    skip_preamble(reader);

    struct header header;
    size_t available = reader->end - reader->start;
    *message = (struct vg_message){ 0 };
    if (available < sizeof header)
        return VG_OK;

    memcpy(&header, reader->buffer + reader->start, sizeof header);
    if (memcmp(header.magic, (char[])MAGIC, sizeof header.magic) != 0 || header.type < VG_MESSAGE_HEARTBEAT ||
        header.type > VG_MESSAGE_DONE || header.size > VG_MAX_MESSAGE_BYTES)
        return vg_fail(error, VG_WORKER_FAILED,
                       "the worker's output is not in this release's protocol; install the same release everywhere");
    if (available < sizeof header + header.size)
        return VG_OK;

    struct vg_message next = { header.type, reader->buffer + reader->start + sizeof header, header.size };
    if (next.type == VG_MESSAGE_FRAME && !is_valid_frame(&next))
        return vg_fail(error, VG_WORKER_FAILED, "the worker sent a malformed frame");

    reader->start += sizeof header + header.size;
    *message = next;
    return VG_OK;
}

void vg_message_reader_free(struct vg_message_reader *reader)
{
    free(reader->buffer);
}
