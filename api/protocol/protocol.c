#include "api/protocol/protocol.h"

#include <stdlib.h>
#include <string.h>

/* The magic's last byte is the protocol's version: a farm node can have another release installed. */
static const char MAGIC[4] = { 'V', 'G', 'W', 1 };

struct header {
    char magic[sizeof MAGIC];
    uint32_t type, size;
};

static enum vg_status send_parts(FILE *out, enum vg_message_type type, const void *first, size_t first_size,
                                 const void *second, size_t second_size, struct vg_error *error)
{
    if (first_size + second_size > VG_MAX_MESSAGE_BYTES)
        return vg_fail(error, VG_TOO_LARGE, "the clip's index is over %d MB; split the clip",
                       VG_MAX_MESSAGE_BYTES >> 20);
    struct header header = { .type = type, .size = first_size + second_size };
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    flockfile(out);
    bool sent = fwrite(&header, sizeof header, 1, out) && (!first_size || fwrite(first, first_size, 1, out)) &&
                (!second_size || fwrite(second, second_size, 1, out)) && fflush(out) == 0;
    funlockfile(out);
    return sent ? VG_OK : vg_fail_errno(error, "cannot write to the daemon");
}

enum vg_status vg_message_send(FILE *out, enum vg_message_type type, json_t *body_to_release, struct vg_error *error)
{
    if (type == VG_MESSAGE_ALIVE) {
        json_decref(body_to_release);
        return send_parts(out, type, NULL, 0, NULL, 0, error);
    }
    /* With all its digits, since a plan must come back exactly. */
    char *text = json_dumps(body_to_release, JSON_COMPACT);
    json_decref(body_to_release);
    enum vg_status status = text ? send_parts(out, type, text, strlen(text), NULL, 0, error) : vg_fail_memory(error);
    free(text);
    return status;
}

enum vg_status vg_message_send_frame(FILE *out, const struct vg_record *record, const struct vg_packed *pictures,
                                     struct vg_error *error)
{
    return send_parts(out, VG_MESSAGE_FRAME, record, sizeof *record, pictures->data, pictures->size, error);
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

static bool is_sane_frame(const struct vg_message *message)
{
    struct vg_record record;
    struct vg_packed pictures;
    if (message->size < sizeof record)
        return false;
    vg_message_frame(message, &record, &pictures);
    return vg_record_is_sane(&record) && pictures.size <= VG_MAX_PACKED_BYTES;
}

enum vg_status vg_message_next(struct vg_message_reader *reader, struct vg_message *message, struct vg_error *error)
{
    struct header header;
    size_t held = reader->end - reader->start;
    *message = (struct vg_message){ 0 };
    if (held < sizeof header)
        return VG_OK;
    memcpy(&header, reader->buffer + reader->start, sizeof header);
    if (memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 || header.type < VG_MESSAGE_PLAN ||
        header.type > VG_MESSAGE_DONE || header.size > VG_MAX_MESSAGE_BYTES)
        return vg_fail(error, VG_WORKER_FAILED,
                       "the worker's output is not in this release's protocol; install the same release everywhere");
    if (held < sizeof header + header.size)
        return VG_OK;
    struct vg_message whole = { header.type, reader->buffer + reader->start + sizeof header, header.size };
    if (whole.type == VG_MESSAGE_FRAME && !is_sane_frame(&whole))
        return vg_fail(error, VG_WORKER_FAILED, "the worker sent a malformed frame");
    reader->start += sizeof header + header.size;
    *message = whole;
    return VG_OK;
}

void vg_message_reader_free(struct vg_message_reader *reader)
{
    free(reader->buffer);
    *reader = (struct vg_message_reader){ 0 };
}

void vg_message_frame(const struct vg_message *message, struct vg_record *record, struct vg_packed *pictures)
{
    memcpy(record, message->data, sizeof *record);
    *pictures = (struct vg_packed){ (uint8_t *)message->data + sizeof *record, message->size - sizeof *record };
}
