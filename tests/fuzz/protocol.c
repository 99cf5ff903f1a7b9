/* Fuzzes the parser of a worker's output. */
#include "api/protocol/protocol.h"
#include "api/json/json.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/records.h"

#include <zlib.h>

static void start_protocol(void)
{
    struct vg_error error = { VG_TRUNCATED, "cut short" };
    struct vg_record record = record_of_planes(0, -1, 0.5F, 1);

    FILE *file = seed_open();
    fputc(7, file);
    require(!vg_message_send(file, VG_MESSAGE_HEARTBEAT, json_object(), &error) &&
            !vg_message_send(file, VG_MESSAGE_FAILED, vg_json_error(&error), &error) &&
            !vg_message_send_frame(file, &record, &(struct vg_packed_pictures){ (uint8_t *)"pictures", 8 }, &error));
    fclose(file);
}

static void check_message(const struct vg_message *message)
{
    if (message->type == VG_MESSAGE_FRAME) {
        struct vg_record record;
        struct vg_packed_pictures pictures;
        vg_message_frame(message, &record, &pictures);
        require(vg_record_is_valid(&record) && pictures.size <= message->size);
    } else if (message->type == VG_MESSAGE_FAILED) {
        json_t *body = json_loadb((const char *)message->data, message->size, 0, NULL);
        require(vg_error_from_json(body, &(struct vg_error){ 0 }) != VG_OK);
        json_decref(body);
    }
}

/* Returns a checksum of the messages and the final status. */
static unsigned long read_in_pieces(struct input input, size_t piece)
{
    struct vg_error error = { 0 };
    struct vg_message_reader reader = { 0 };
    enum vg_status status = VG_OK;
    unsigned long sum = 0;

    for (size_t at = 0; !status && at < input.size; at += piece) {
        require(!vg_message_feed(&reader, input.data + at, piece < input.size - at ? piece : input.size - at, &error));
        for (struct vg_message message; !(status = vg_message_next(&reader, &message, &error)) && message.type;) {
            sum = crc32_z(sum + message.type, message.data, message.size);
            check_message(&message);
        }
    }

    vg_message_reader_free(&reader);
    return sum + status;
}

/* The input is a piece size, then the stream. The result must not depend on how the stream is split. */
static void run_protocol(struct input *input)
{
    size_t piece = 1 + take_byte(input);
    require(read_in_pieces(*input, piece) == read_in_pieces(*input, input->size));
}

const struct target protocol_target = { "protocol", start_protocol, run_protocol };
