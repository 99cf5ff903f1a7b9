#include "core/signoff/shot_match.h"
#include "core/util/arithmetic.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

/* Where the earlier shot's frames `part` are among the later shots. */
static struct vg_span carried(struct vg_edit_shot earlier, bool repeated, struct vg_span part,
                              struct vg_edit_shot *later, int count)
{
    struct vg_edit edit = { .shots = { later, count, count } };
    struct vg_shot_names names;
    cr_assert(vg_shot_names_open(&names, &edit));

    struct vg_span span = vg_shot_match_carry(vg_shot_match(&names, &earlier, repeated), part);
    vg_shot_names_close(&names);
    return span;
}

static bool is_span(struct vg_span span, int64_t first, int64_t last)
{
    return span.first == first && span.last == last;
}

static const struct vg_edit_shot BANK = {
    .name = "bank_010_v003.mov", .first = 100, .count = 50, .source_first = 1000
};
static const struct vg_span PART = { 110, 129 }; /* its source frames 1010 to 1029 */

static struct vg_span in_shot(const char *name, int64_t first, int64_t count, int64_t source_first, bool repeated)
{
    return carried(BANK, repeated, PART, &(struct vg_edit_shot){ name, first, count, 0, source_first, false }, 1);
}

Test(shot_match, a_name_may_differ_only_in_case_and_version)
{
    cr_expect(is_span(in_shot("BANK_010_V12.MOV", 500, 50, 1000, false), 510, 529));
    cr_expect(is_span(in_shot("bank_010.mov", 500, 50, 1000, false), 510, 529));
    cr_expect_eq(vg_span_length(in_shot("bank_011_v003.mov", 100, 50, 1000, false)), 0);
    cr_expect_eq(vg_span_length(in_shot("bank_010_v003b.mov", 100, 50, 1000, false)), 0);
}

Test(shot_match, a_shot_with_new_source_timecode_is_matched_from_its_start_if_it_is_the_only_one)
{
    cr_expect(is_span(in_shot(BANK.name, 500, 50, 0, false), 510, 529));
    cr_expect_eq(vg_span_length(in_shot(BANK.name, 500, 50, 0, true)), 0);

    /* In a flattened master's list, moving by 4 frames moves the source too. Slipping by 4 does not move the shot. */
    cr_expect(is_span(in_shot(BANK.name, 104, 50, 1004, false), 114, 133));
    cr_expect(is_span(in_shot(BANK.name, 100, 50, 1004, false), 106, 125));
}

Test(shot_match, a_sequence_keeps_its_name_when_its_handles_change)
{
    struct vg_edit_shot earlier = { "bank_v003.[1001-1050].exr", 100, 50, 0, 1000, false };
    struct vg_edit_shot later = { "bank_v004.[0993-1058].exr", 500, 50, 0, 1000, false };
    cr_expect(is_span(carried(earlier, false, PART, &later, 1), 510, 529));
}

Test(shot_match, a_retimed_shot_is_found_only_if_its_head_is_not_trimmed)
{
    struct vg_edit_shot moved = { BANK.name, 500, 40, 0, 1000, true }, trimmed = { BANK.name, 100, 46, 0, 1008, true };

    cr_expect(is_span(carried(BANK, false, PART, &moved, 1), 510, 529));
    cr_expect_eq(vg_span_length(carried(BANK, false, PART, &trimmed, 1)), 0);
}

Test(shot_match, a_picture_that_is_used_twice_is_matched_once)
{
    struct vg_edit_shot twice[] = { { BANK.name, 900, 50, 0, 1000, false }, { BANK.name, 120, 50, 0, 1000, false } };
    cr_expect(is_span(carried(BANK, false, PART, twice, 2), 130, 149));
}

Test(shot_match, the_same_source_frames_are_found_in_a_clip_that_is_cut_in_many_times_moved_and_trimmed)
{
    enum { USES = 300 };
    struct vg_edit_shot later[USES];
    uint64_t seed = 1;

    /* Use n had source frames 100 n to 100 n + 49. They are now in reverse order, and each end is up to 15 frames off.
     */
    for (int64_t use = USES - 1, first = 0; use >= 0; first += later[use--].count) {
        int head = random_below(&seed, 31) - 15, tail = random_below(&seed, 31) - 15;
        later[use] = (struct vg_edit_shot){ "take", first, 50 - head + tail, 0, 100 * use + head, false };
    }

    for (int use = 0; use < USES; use++) {
        struct vg_edit_shot earlier = { "take", 50 * use, 50, 0, 100 * use, false };
        struct vg_span span = carried(earlier, true, (struct vg_span){ 50 * use + 10, 50 * use + 39 }, later, USES);

        int64_t to_source = later[use].source_first - later[use].first;
        cr_assert_eq(span.first + to_source, vg_max(100 * use + 10, (int)later[use].source_first));
        cr_assert_eq(span.last + to_source,
                     vg_min(100 * use + 39, (int)(later[use].source_first + later[use].count - 1)));
    }
}
