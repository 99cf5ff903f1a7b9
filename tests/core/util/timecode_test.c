#include "core/util/arithmetic.h"
#include "core/util/timecode.h"

#include <criterion/criterion.h>

Test(timecode, frames_get_their_smpte_labels)
{
    /* At 29.97 drop-frame, ten minutes hold 18000 - 9 * 2 frames, and an hour six times that. */
    static const struct {
        struct vg_timecode timecode;
        const char *label;
    } cases[] = {
        { { 90000, 25, 1, 0 }, "01:00:00:00" },          { { 86400 + 23, 24000, 1001, 0 }, "01:00:00:23" },
        { { 1799, 30000, 1001, 1 }, "00:00:59;29" },     { { 1800, 30000, 1001, 1 }, "00:01:00;02" },
        { { 17982, 30000, 1001, 1 }, "00:10:00;00" },    { { 107892, 30000, 1001, 1 }, "01:00:00;00" },
        { { 3600, 60000, 1001, 1 }, "00:01:00;04" },     { { 1800, 30000, 1001, 0 }, "00:01:00:00" },
        { { 86400 * 25 + 1, 25, 1, 0 }, "00:00:00:01" }, { { -1, 25, 1, 0 }, "23:59:59:24" },
        { { 119, 120, 1, 0 }, "00:00:00:119" },          { { 61, 1, 5, 0 }, "00:01:01:00" },
    };
    char text[VG_TIMECODE_SIZE];
    for (size_t i = 0; i < VG_COUNT(cases); i++)
        cr_expect_str_eq(vg_timecode_format(cases[i].timecode, text), cases[i].label);
}

Test(timecode, every_label_parses_back_to_its_frame)
{
    static const struct vg_timecode countings[] = { { 0, 24000, 1001, 0 },
                                                    { 0, 30000, 1001, 1 },
                                                    { 0, 60000, 1001, 1 } };
    char text[VG_TIMECODE_SIZE];
    for (size_t i = 0; i < VG_COUNT(countings); i++)
        for (struct vg_timecode at = countings[i], back = at; at.frames < 2000000;
             at.frames += 1 + at.frames / 40000 * 7)
            if (!vg_timecode_parse(&back, vg_timecode_format(at, text)) || back.frames != at.frames)
                cr_assert_fail("frame %d is %s, which parses as %d", at.frames, text, back.frames);
}

Test(timecode, labels_are_read_as_typed_unless_they_name_no_frame)
{
    struct vg_timecode at = { 0, 30000, 1001, 1 };
    static const char *const same[] = { "00:01:00;02", "0:1:0:2", " 00;01;00;02\n", "00.01.00.02" };
    for (size_t i = 0; i < VG_COUNT(same); i++)
        cr_expect(vg_timecode_parse(&at, same[i]) && at.frames == 1800, "%s", same[i]);
    static const char *const bad[] = { "00:01:00;01", "00:00:00;30", "24:00:00;00", "00:60:00;00", "00:00:01", "",
                                       "0:0:0:1x",    "0:0:0:" };
    for (size_t i = 0; i < VG_COUNT(bad); i++)
        cr_expect_not(vg_timecode_parse(&at, bad[i]), "%s", bad[i]);
}
