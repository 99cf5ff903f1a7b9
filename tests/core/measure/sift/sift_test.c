/* The sift method as a whole, on generated scenes with known disparity. */
#include "core/measure/method.h"

#include "core/image/resize.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static struct vg_error error;

/* The box is a fifth of the area. */
static const struct scene BOX = { 320, 180, 1, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.25, 0.4, 0.5, -3 } } };

static void measure_in(void *workspace, struct scene_frame *sample)
{
    void *matches = NULL;
    cr_assert(!vg_method_sift.prepare(workspace, &sample->frame, &matches, &error));
    cr_assert(!vg_method_sift.measure(workspace, &sample->frame, &(struct vg_prepared){ .current = matches },
                                      &sample->depth, &error));
    free(matches);
}

static void measure(struct scene_frame *sample)
{
    void *workspace = NULL;
    cr_assert(!vg_method_sift.open(&workspace, &sample->frame.format, &error));
    measure_in(workspace, sample);
    vg_method_sift.close(workspace);
}

static double correct_share(const struct scene *scene, const struct vg_map *map)
{
    int correct = 0;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            correct += fabs(vg_steps_to_percent(map->steps[y * map->width + x]) -
                            scene_disparity(scene, 0, (x + 0.5) / map->width, (y + 0.5) / map->height)) < 0.5;
    return (double)correct / (map->width * map->height);
}

static void fill(const struct vg_plane *plane, struct vg_rect area, int level)
{
    for (int y = area.y; y < area.y + area.height; y++)
        memset(vg_row(plane, y) + area.x, level, area.width);
}

Test(sift, a_box_before_a_backdrop_gets_its_disparity_and_its_share)
{
    struct scene_frame sample;
    scene_frame_open(&sample, &BOX, 0);
    measure(&sample);

    const struct vg_distribution *found = &sample.depth.distribution;
    cr_assert(sample.depth.reason == VG_MEASURED);
    cr_expect(fabs(vg_steps_to_percent(found->median) - 1.5) < 0.05 &&
              fabs(vg_steps_to_percent(found->near) + 3) < 0.3);
    cr_expect(fabs(vg_distribution_below(found, -1) - 0.2) < 0.04, "%f", vg_distribution_below(found, -1));
    cr_expect(correct_share(&BOX, &sample.depth.map) > 0.92, "%f", correct_share(&BOX, &sample.depth.map));
    cr_expect(sample.depth.confidence > 0.3 && sample.depth.confidence <= 1, "%f", sample.depth.confidence);
    scene_frame_close(&sample);
}

Test(sift, a_misaligned_rig_is_measured_also_in_squeezed_eyes)
{
    struct scene scene = BOX;
    scene.backdrop_percent = -12;
    scene.boxes[0].disparity_percent = -20;
    scene.rig = (struct vg_rig){ -10, 3, 5 };

    for (int squeeze = 1; squeeze <= 2; squeeze++) {
        struct scene_frame sample;
        scene_frame_open(&sample, &scene, 0);
        sample.frame.format = (struct vg_eye_format){ scene.width / squeeze, scene.height, .pixel_aspect = squeeze };
        for (int eye = 0; eye < VG_EYES; eye++) {
            struct vg_picture stored;
            cr_assert(!vg_picture_alloc(&stored, sample.frame.format.width, scene.height, &error) &&
                      !vg_picture_resize(&sample.eyes[eye].picture, &stored, &error));
            vg_picture_free(&sample.eyes[eye].picture);
            sample.eyes[eye] = (struct vg_eye){ stored, stored.y, { 0, 0, stored.y.width, stored.y.height } };
        }
        measure(&sample);
        struct vg_rig rig = sample.depth.rig;
        cr_assert(sample.depth.reason == VG_MEASURED);
        cr_expect(fabsf(rig.vertical_percent + 10) < 0.1 && fabsf(rig.rotation_deg - 3) < 0.1 &&
                      fabsf(rig.zoom_percent - 5) < 0.2,
                  "%f, %f, %f", rig.vertical_percent, rig.rotation_deg, rig.zoom_percent);
        cr_expect(correct_share(&scene, &sample.depth.map) > 0.65, "%f", correct_share(&scene, &sample.depth.map));
        scene_frame_close(&sample);
    }
}

Test(sift, black_bars_are_neither_mapped_nor_counted)
{
    struct scene_frame sample;
    scene_frame_open(&sample, &BOX, 0);
    for (int eye = 0; eye < VG_EYES; eye++) {
        fill(&sample.eyes[eye].detail, (struct vg_rect){ 0, 0, 320, 45 }, 16);
        fill(&sample.eyes[eye].detail, (struct vg_rect){ 0, 135, 320, 45 }, 16);
        sample.eyes[eye].active = (struct vg_rect){ 0, 45, 320, 90 };
    }

    measure(&sample);
    cr_assert(sample.depth.reason == VG_MEASURED);

    int misplaced = 0;
    for (int i = 0; i < 320 * 180; i++)
        misplaced += (sample.depth.map.steps[i] == VG_NOT_MEASURED) != (i < 320 * 45 || i >= 320 * 135);
    cr_expect(misplaced == 0);
    cr_expect(fabs(vg_distribution_below(&sample.depth.distribution, -1) - 0.4) < 0.06);
    scene_frame_close(&sample);
}

Test(sift, blank_eyes_and_unrelated_eyes_get_reasons_and_no_guess)
{
    struct scene other = BOX;
    other.seed++;
    struct scene_frame sample;
    scene_frame_open(&sample, &BOX, 0);
    vg_picture_free(&sample.eyes[VG_RIGHT].picture);
    scene_draw(&other, 0, VG_RIGHT, &sample.eyes[VG_RIGHT].picture);
    sample.eyes[VG_RIGHT].detail = sample.eyes[VG_RIGHT].picture.y;
    measure(&sample);
    cr_expect(sample.depth.reason == VG_REASON_NO_MATCH && sample.depth.confidence == 0);

    for (int eye = 0; eye < VG_EYES; eye++)
        fill(&sample.eyes[eye].detail, sample.eyes[eye].active, 120);
    measure(&sample);
    cr_expect(sample.depth.reason == VG_REASON_NO_DETAIL);
    scene_frame_close(&sample);

    scene_frame_open(&sample, &(struct scene){ .width = 4, .height = 2 }, 0);
    measure(&sample);
    cr_expect(sample.depth.reason == VG_REASON_NO_DETAIL);
    scene_frame_close(&sample);
}

Test(sift, a_result_does_not_depend_on_what_the_workspace_saw_before)
{
    struct scene_frame fresh, earlier, later;
    scene_frame_open(&fresh, &BOX, 0);
    scene_frame_open(&later, &BOX, 0);
    /* Fine dots have keypoints in the first octave alone, which is when VLFeat would keep their gradients. */
    scene_frame_open(&earlier, &BOX, 0);
    for (int eye = 0; eye < VG_EYES; eye++) {
        fill(&earlier.eyes[eye].detail, earlier.eyes[eye].active, 120);
        fill(&earlier.eyes[eye].detail, (struct vg_rect){ 100, 100, 6, 6 }, 160);
    }

    measure(&fresh);
    void *workspace = NULL;
    cr_assert(!vg_method_sift.open(&workspace, &later.frame.format, &error));
    measure_in(workspace, &earlier);
    measure_in(workspace, &later);
    vg_method_sift.close(workspace);

    cr_expect(!memcmp(fresh.depth.map.steps, later.depth.map.steps, sizeof(int16_t) * 320 * 180));
    cr_expect(!memcmp(&fresh.depth.distribution, &later.depth.distribution, sizeof later.depth.distribution));
    scene_frame_close(&fresh);
    scene_frame_close(&earlier);
    scene_frame_close(&later);
}
