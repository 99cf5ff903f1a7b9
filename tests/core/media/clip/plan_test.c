/* The stored form of a plan. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>

static struct reading reading;

Test(clip_plan, layouts_flips_and_kinds_are_stored_by_name)
{
    read_clip(&reading, (struct vg_input){ .clip = make_clip("a.y4m", 1, "-filter_complex vstack"),
                                           .layout = VG_LAYOUT_TB,
                                           .flip_right = VG_FLIP_BOTH });
    expect_in_plan(&reading, "\"packing\":{\"layout\":\"tb\"");
    expect_in_plan(&reading, "\"flips\":[\"none\",\"both\"]");
    expect_in_plan(&reading, "\"kind\":\"video\"");

    make_clip("right.%02d.png", 1, "-map 1");
    read_clip(&reading, (struct vg_input){ .left = make_clip("left.png", 1, "-map 0"),
                                           .right = scratch("right.##.png"),
                                           .flip_left = VG_FLIP_HORIZONTAL,
                                           .flip_right = VG_FLIP_VERTICAL });
    expect_in_plan(&reading, "\"packing\":{\"layout\":\"separate\"");
    expect_in_plan(&reading, "\"flips\":[\"horizontal\",\"vertical\"]");
    expect_in_plan(&reading, "\"kind\":\"still\"");
    expect_in_plan(&reading, "\"kind\":\"sequence\"");
}

Test(clip_plan, an_unknown_name_or_a_number_out_of_place_is_refused)
{
    static const char *const changes[] = {
        "{\"packing\": {\"layout\": \"auto\"}}",
        "{\"packing\": {\"layout\": \"diagonal\"}}",
        "{\"packing\": {\"layout\": 1}}",
        "{\"packing\": {\"flips\": [\"none\", \"sideways\"]}}",
        "{\"projection\": \"cube\"}",
        "{\"kind\": \"film\"}",
        "{\"kind\": \"video\", \"size\": [-2147483648, 1]}",
    };
    struct vg_input input = { .clip = make_clip("a.y4m", 1, "-filter_complex hstack"), .layout = VG_LAYOUT_SBS };
    read_clip(&reading, input);

    for (size_t i = 0; i < VG_COUNT(changes); i++) {
        json_t *plan = json_loads(reading.plan, 0, NULL), *change = json_loads(changes[i], 0, NULL);
        json_t *target = json_object_get(plan, "reading");
        if (json_object_get(change, "kind"))
            target = json_array_get(json_object_get(target, "tracks"), 0);
        cr_assert(json_object_update_recursive(target, change) == 0);

        struct vg_source *source;
        struct vg_error error;
        cr_expect_eq(vg_clip_open(&input, plan, 0, 1, 1, &source, &error), VG_STORE_DAMAGED, "%s", changes[i]);
        json_decref(change);
        json_decref(plan);
    }
}
