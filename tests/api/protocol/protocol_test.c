/* The framing of the worker protocol. */
#include "api/protocol/protocol.h"
#include "core/util/arithmetic.h"
#include "tests/support/random.h"
#include "tests/support/records.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static struct vg_error error;

static bool is_frame(const struct vg_message *message, int index)
{
    struct vg_record record;
    struct vg_packed_pictures pictures;
    if (message->type != VG_MESSAGE_FRAME)
        return false;

    vg_message_frame(message, &record, &pictures);
    return record.moment.source_frame == index && pictures.size == (size_t)index &&
           memcmp(pictures.data, "pictures", pictures.size) == 0;
}

Test(protocol, messages_arrive_intact_however_the_bytes_are_split)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    for (int i = 0; i < 8; i++) {
        struct vg_record record = record_of_planes(i, -1, 0.5F, 1);
        cr_assert(
            !vg_message_send_frame(out, &record, &(struct vg_packed_pictures){ (uint8_t *)"pictures", i }, &error));
    }
    cr_assert(!vg_message_send(out, VG_MESSAGE_DONE, json_object(), &error));
    fclose(out);

    uint64_t seed = 1;
    for (int max_piece = 1; max_piece < 20000; max_piece *= 3) {
        struct vg_message_reader reader = { 0 };
        struct vg_message message;
        int correct = 0;

        for (size_t fed = 0, piece; fed < size; fed += piece) {
            piece = 1 + random_below(&seed, max_piece);
            vg_message_feed(&reader, bytes + fed, piece < size - fed ? piece : size - fed, &error);
            while (!vg_message_next(&reader, &message, &error) && message.type) {
                bool is_done = message.type == VG_MESSAGE_DONE && message.size == strlen("{}");
                correct += correct < 8 ? is_frame(&message, correct) : is_done;
            }
        }

        cr_expect_eq(correct, 9);
        vg_message_reader_free(&reader);
    }
    free(bytes);
}

static enum vg_status parse(const void *bytes, size_t size, struct vg_record *record, size_t *picture_bytes)
{
    struct vg_message_reader reader = { 0 };
    struct vg_message message;
    cr_assert(!vg_message_feed(&reader, bytes, size, &error));

    enum vg_status status = vg_message_next(&reader, &message, &error);
    if (record && !status) {
        struct vg_packed_pictures pictures;
        vg_message_frame(&message, record, &pictures);
        *picture_bytes = pictures.size;
    }

    vg_message_reader_free(&reader);
    return status;
}

Test(protocol, other_text_other_versions_and_malformed_frames_are_refused)
{
    static const char streams[][17] = {
        "Welcome to node7",
        "VGW\1\1\0\0\0\4\0\0\0{  }",       /* version 1 */
        "VGW\2\1\0\0\0\xff\xff\xff\xff",   /* too long */
        "VGW\2\4\0\0\0\2\0\0\0\0\0",       /* a frame without its record's size */
        "VGW\2\4\0\0\0\4\0\0\0\0\0\0\0",   /* an empty record */
        "VGW\2\4\0\0\0\4\0\0\0\x10\0\0\0", /* a record that is longer than its message */
    };
    for (size_t i = 0; i < VG_COUNT(streams); i++)
        cr_expect_eq(parse(streams[i], 16, NULL, NULL), VG_WORKER_FAILED, "stream %zu", i);
    cr_expect_eq(parse("VGW\2\1\0\0\0\4\0\0\0{  }", 16, NULL, NULL), VG_OK);
}

Test(protocol, a_record_of_another_size_is_widened_or_cut_and_its_pictures_are_found)
{
    enum { PICTURE_BYTES = 5 };
    for (int extra = -8; extra <= 8; extra += 16) {
        uint32_t record_size = sizeof(struct vg_record) + extra;
        struct {
            char magic[4];
            uint32_t type, size, record_size;
            struct vg_record record;
            char rest[16];
        } frame = {
            .magic = { 'V', 'G', 'W', 2 },
            .type = VG_MESSAGE_FRAME,
            .size = sizeof(uint32_t) + record_size + PICTURE_BYTES,
            .record_size = record_size,
            .record = record_of_planes(7, -1, 0.5F, 1),
        };

        struct vg_record record, expected = { 0 };
        size_t picture_bytes = 0;
        memcpy(&expected, &frame.record, extra < 0 ? record_size : sizeof expected);
        cr_assert_eq(parse(&frame, sizeof frame, &record, &picture_bytes), VG_OK);
        cr_expect_arr_eq(&record, &expected, sizeof record);
        cr_expect_eq(picture_bytes, PICTURE_BYTES);
    }
}
