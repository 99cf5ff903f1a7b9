/* The numbers of a sequence's frames. */
#include "core/media/io/sequence.h"
#include "tests/support/reading.h"

#include <criterion/criterion.h>

static void make_frames(const char *prefix, int digits, long long first, long long step)
{
    for (int i = 0; i < 4; i++)
        write_text(scratch("%s%0*lld.png", prefix, digits, first + i * step), "");
}

Test(sequence, leading_zeros_do_not_count_against_the_digits)
{
    make_frames("", 19, 8, 1);

    int first, count;
    struct vg_location pattern = vg_location_from_path(scratch("%%019d.png"), NULL);
    cr_assert_eq(vg_sequence_find(&pattern, &first, &count, &(struct vg_error){ 0 }), VG_OK);
    cr_expect(first == 8 && count == 4);
}

Test(sequence, frames_numbered_by_a_clock_are_refused_for_that)
{
    make_frames("ms_", 13, 1700000000000, 40);
    make_frames("ns_", 19, 1700000000000000000, 40000000);
    make_frames("uptime_", 6, 52000, 40);

    static const char *const patterns[] = { "ms_%013d.png", "ms_%d.png", "ms_#############.png", "ns_%019d.png" };
    for (size_t i = 0; i < VG_COUNT(patterns); i++)
        expect_refusal((struct vg_input){ .clip = scratch("%s", patterns[i]) }, VG_UNSUPPORTED, "clock");
    expect_refusal((struct vg_input){ .clip = scratch("uptime_######.png") }, VG_MISSING_FRAME, "clock");
}
