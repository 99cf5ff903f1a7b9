/* Shot boundaries, in generated pictures and in arbitrary records. */
#include "core/judge/shots/shots.h"
#include "core/util/arithmetic.h"
#include "tests/support/footage.h"

#include <criterion/criterion.h>
#include <string.h>

/* A letter for each frame's scene, and under it the light: 0 to 9 from black to usual, + a flash, and # a white-out. */
static const struct {
    const char *scenes, *light, *cuts;
} edits[] = {
    { "aaaabbbb", "99999999", "....|..." },
    { "aaaabaaaa", "999999999", "....||..." },
    { "aaabbcccdddee", "9999999999999", "...|.|..|..|." },
    { "aaaaaaaaaaaa", "99+99##99#+9", "............" },
    { "aaaaaa", "#9999#", "......" },
    { "aaaabbbb", "9999#999", ".....|.." },
    { "aaaaaaaaaaa", "00369630369", "..........." },
    { "aaaabbbb", "96300369", ".....|.." },
    { "aaaAAAAAAaaa", "999999999999", "............" },
};

static void edit(struct exposure *exposure, int frame, int eye, int index)
{
    (void)eye;
    char scene = edits[index].scenes[frame], light = edits[index].light[frame];
    exposure->scene.width = 192;
    exposure->scene.height = 108;
    exposure->scene.seed = scene == 'A' ? 'a' : scene;

    if (light == '+') {
        exposure->gain = 1.6;
        exposure->lift = 40;
    } else if (light == '#') {
        exposure->gain = 0;
        exposure->lift = 220;
    } else {
        exposure->gain = (light - '0') / 9.0;
    }

    for (int i = 0; i < frame; i++)
        exposure->frame += edits[index].scenes[i] == 'A' ? 8 : 0; /* a capital runs nine times as fast */
}

Test(shots, cuts_are_placed_exactly_and_light_and_speed_make_none)
{
    for (size_t i = 0; i < VG_COUNT(edits); i++) {
        int count = (int)strlen(edits[i].scenes);
        const struct vg_record *records = footage_measure(count, edit, (int)i)->records;

        char cuts[FOOTAGE_FRAMES + 1] = { 0 };
        memset(cuts, '.', count);
        for (int64_t end = vg_next_cut(records, count, 0); end < count; end = vg_next_cut(records, count, end))
            cuts[end] = '|';
        cr_expect(!strcmp(cuts, edits[i].cuts), "%s under %s is cut at %s", edits[i].scenes, edits[i].light, cuts);
    }
}

Test(shots, only_a_blend_of_different_pictures_is_a_dissolve)
{
    struct vg_record records[9] = { 0 };
    for (int pan = 0; pan < 2; pan++) {
        for (int frame = 0; frame < 9; frame++)
            for (int i = 0; i < VG_THUMBNAIL_WIDTH * VG_THUMBNAIL_HEIGHT; i++) {
                double mix = (1 - frame / 8.0) * sin(i) + frame / 8.0 * sin(1.7 * i);
                records[frame].evidence.signature.thumbnail[i] = 128 + 80 * (pan ? sin(i + 0.4 * frame) : mix);
            }
        cr_expect_eq(vg_is_dissolving(records, 9, 4), !pan);
    }
}

Test(shots, any_records_are_cut_into_shots_that_move_forward)
{
    static struct vg_record records[40];
    uint32_t random = 1;
    for (int trial = 0; trial < 300; trial++) {
        int count = 1 + trial % 40;
        for (int i = 0; i < count; i++) {
            uint8_t *bytes = (uint8_t *)&records[i].evidence.signature;
            for (size_t k = 0; k < sizeof(struct vg_scene_signature); k++)
                bytes[k] = (random = random * 1664525 + 1013904223) >> 24;
            records[i].evidence.signature.contrast %= 12;
        }

        struct vg_shot_finder finder = { .records = records, .count = count };
        int64_t covered = 0;
        for (struct vg_shot_span shot; vg_shot_next(&finder, &shot); covered += shot.count)
            cr_assert(shot.first == covered && shot.count > shot.mixed_before + shot.mixed_after);
        cr_assert_eq(covered, count);
    }
}
