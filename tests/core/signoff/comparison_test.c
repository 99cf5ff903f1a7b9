#include "core/signoff/comparison.h"

#include <criterion/criterion.h>

enum { FRAMES = 60, MAX_FINDINGS = 8, HOUR = 3600 * 24 };

/* A version as the judge would leave it. It points into itself. */
struct cut {
    struct vg_record records[FRAMES];
    bool depth_is_valid[FRAMES];
    struct vg_finding findings[MAX_FINDINGS];
    struct vg_review review;
    struct vg_edit edit;
};

static struct cut earlier, later;
static struct vg_comparison comparison;

static void make_cut(struct cut *cut, int start, int frames)
{
    for (int i = 0; i < frames; i++) {
        cut->records[i].moment.timecode = (struct vg_timecode){ start + i, 24, 1, 0 };
        cut->depth_is_valid[i] = true;
    }
    cut->review = (struct vg_review){
        .records = cut->records,
        .count = frames,
        .depth_is_valid = cut->depth_is_valid,
        .findings.items = cut->findings,
    };
    cut->edit.start = cut->records[0].moment.timecode;
}

static void add(struct cut *cut, const char *type, int first, int last, float value)
{
    cut->findings[cut->review.findings.count++] = (struct vg_finding){ .review = &cut->review,
                                                                       .type = vg_finding_type_index(type),
                                                                       .first = first,
                                                                       .last = last,
                                                                       .reading.value = value };
}

static void compare(void)
{
    struct vg_error error;
    cr_assert_eq(vg_compare_versions(&comparison, (struct vg_version){ &earlier.review, &earlier.edit },
                                     (struct vg_version){ &later.review, &later.edit }, &error),
                 VG_OK);
}

static void free_comparison(void)
{
    vg_comparison_free(&comparison);
}

TestSuite(versions, .fini = free_comparison);

Test(versions, without_edits_findings_are_matched_by_type_and_timecode)
{
    /* The later version starts 10 frames in. */
    make_cut(&earlier, HOUR, FRAMES);
    make_cut(&later, HOUR + 10, FRAMES - 10);
    add(&earlier, "too-near", 12, 15, -3);
    add(&earlier, "too-near", 20, 25, -4);
    add(&earlier, "too-near", 40, 45, -5);
    add(&later, "too-far", 30, 35, 3);
    add(&later, "too-near", 4, 12, -6);
    compare();

    cr_expect(comparison.fates[0] == VG_REMAINING && comparison.fates[1] == VG_REMAINING);
    cr_expect_eq(comparison.fates[2], VG_FIXED);
    cr_expect_null(comparison.earlier[0]);
    cr_expect_eq(comparison.earlier[1], &earlier.findings[1]);
}

Test(versions, nothing_is_fixed_where_the_new_version_was_not_measured)
{
    make_cut(&earlier, HOUR, FRAMES);
    make_cut(&later, HOUR, 40);
    for (int i = 0; i < 8; i++)
        later.depth_is_valid[i] = false;
    add(&earlier, "too-near", 0, 10, -3);
    add(&earlier, "too-near", 20, 25, -3);
    add(&earlier, "too-near", 35, 45, -3);
    compare();

    cr_expect_eq(comparison.fates[0], VG_UNCHECKED);
    cr_expect_eq(comparison.fates[1], VG_FIXED);
    cr_expect_eq(comparison.fates[2], VG_UNCHECKED);
}

Test(versions, with_edits_findings_follow_their_shots)
{
    struct vg_edit_shot before[] = { { "a", HOUR, 20, 0, 0, false },
                                     { "b", HOUR + 20, 20, 0, 0, false },
                                     { "c", HOUR + 40, 20, 0, 0, false } };
    struct vg_edit_shot after[] = { { "b", HOUR, 20, 0, 0, false },
                                    { "a", HOUR + 20, 20, 0, 0, false },
                                    { "d", HOUR + 40, 20, 0, 0, false } };
    make_cut(&earlier, HOUR, FRAMES);
    make_cut(&later, HOUR, FRAMES);
    earlier.edit.shots.items = before;
    later.edit.shots.items = after;
    earlier.edit.shots.count = later.edit.shots.count = 3;

    for (int shot = 0; shot < 3; shot++)
        add(&earlier, "too-near", 20 * shot + 5, 20 * shot + 10, -3);
    add(&later, "too-near", 25, 30, -3);
    add(&later, "too-near", 45, 50, -3);
    compare();

    cr_expect_eq(comparison.fates[0], VG_REMAINING);
    cr_expect_eq(comparison.fates[1], VG_FIXED);
    cr_expect_eq(comparison.fates[2], VG_UNCHECKED);
    cr_expect_eq(comparison.earlier[0], &earlier.findings[0]);
    cr_expect_null(comparison.earlier[1]);
}
