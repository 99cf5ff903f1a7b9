#include "api/protocol/protocol.h"
#include "tests/support/random.h"
#include "tests/support/records.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static struct vg_error error;

static bool is_frame(const struct vg_message *message, int index)
{
    struct vg_record record;
    struct vg_packed pictures;
    if (message->type != VG_MESSAGE_FRAME)
        return false;
    vg_message_frame(message, &record, &pictures);
    return record.moment.source_frame == index && pictures.size == (size_t)index &&
           memcmp(pictures.data, "pictures", pictures.size) == 0;
}

Test(protocol, messages_arrive_whole_however_the_bytes_are_split)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    for (int i = 0; i < 8; i++) {
        struct vg_record record = record_of_planes(i, -1, 0.5F, 1);
        cr_assert(!vg_message_send_frame(out, &record, &(struct vg_packed){ (uint8_t *)"pictures", i }, &error));
    }
    cr_assert(!vg_message_send(out, VG_MESSAGE_DONE, json_object(), &error));
    fclose(out);

    uint64_t seed = 1;
    for (int longest = 1; longest < 20000; longest *= 3) {
        struct vg_message_reader reader = { 0 };
        struct vg_message message;
        int right = 0;
        for (size_t fed = 0, piece; fed < size; fed += piece) {
            piece = 1 + random_below(&seed, longest);
            vg_message_feed(&reader, bytes + fed, piece < size - fed ? piece : size - fed, &error);
            while (!vg_message_next(&reader, &message, &error) && message.type)
                right += right < 8 ? is_frame(&message, right) : message.type == VG_MESSAGE_DONE && message.size == 2;
        }
        cr_expect_eq(right, 9);
        vg_message_reader_free(&reader);
    }
    free(bytes);
}

Test(protocol, stray_text_and_malformed_frames_are_refused)
{
    static const char streams[][17] = { "Welcome to node7", "VGW\1\3\0\0\0\4\0\0\0oops",
                                        "VGW\1\1\0\0\0\xff\xff\xff\xff" };
    for (size_t i = 0; i < 3; i++) {
        struct vg_message_reader reader = { 0 };
        struct vg_message message;
        cr_assert(!vg_message_feed(&reader, streams[i], 16, &error));
        cr_expect_eq(vg_message_next(&reader, &message, &error), VG_WORKER_FAILED);
        vg_message_reader_free(&reader);
    }
}
