#include "tests/support/footage.h"

#include "core/judge/engine/detect.h"
#include "core/measure/evidence/gather.h"
#include "core/measure/method.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static const struct scene faultless = {
    .width = 320,
    .height = 180,
    .seed = 3,
    .backdrop_percent = 1.5,
    .boxes = { { 0.1, 0.1, 0.25, 0.45, -0.5, 0.004, 0.008 },
               { 0.65, 0.5, 0.25, 0.4, 0, -0.003, -0.007 },
               { 0.38, 0.25, 0.22, 0.45, -1, 0.002, 0.003 } },
};

static void must(bool succeeded)
{
    if (!succeeded)
        abort();
}

static void blur_along(uint8_t *pixels, int count, ptrdiff_t step)
{
    for (int i = 0, before = pixels[0]; i + 1 < count; i++) {
        int here = pixels[i * step];
        pixels[i * step] = (before + 2 * here + pixels[(i + 1) * step] + 2) / 4;
        before = here;
    }
}

static void expose(const struct exposure *exposure, uint32_t random, struct vg_eye *eye)
{
    scene_draw(&exposure->scene, exposure->frame, exposure->eye, &eye->picture);
    const struct vg_plane *luma = &eye->picture.y, *red = &eye->picture.cr;
    if (exposure->retouch)
        exposure->retouch(exposure, luma);

    for (int pass = 0; pass < exposure->blur_passes; pass++) {
        for (int y = 0; y < luma->height; y++)
            blur_along(vg_row(luma, y), luma->width, 1);
        for (int x = 0; x < luma->width; x++)
            blur_along(luma->data + x, luma->height, luma->stride);
    }

    struct vg_rect active = { exposure->mask_left, exposure->bars,
                              luma->width - exposure->mask_left - exposure->mask_right,
                              luma->height - 2 * exposure->bars };
    for (int y = 0; y < luma->height; y++)
        for (int x = 0; x < luma->width; x++) {
            random = random * 1664525 + 1013904223;
            int grain = (int)(random >> 16) % (2 * exposure->grain + 1) - exposure->grain;
            int level = (int)lrint(16 + (vg_row(luma, y)[x] - 16) * exposure->gain + exposure->lift) + grain;
            bool shown = x >= active.x && x < active.x + active.width && y >= active.y && y < active.y + active.height;
            vg_row(luma, y)[x] = shown ? vg_clamp(level, 16, 235) : 16;
        }

    for (int y = 0; y < red->height; y++)
        for (int x = 0; x < red->width; x++)
            vg_row(red, y)[x] += exposure->red_cast;

    eye->detail = *luma;
    eye->active = active;
}

struct footage *footage_measure(int count, footage_plant *plant, int amount)
{
    static struct footage footage;
    struct vg_eye eyes[FOOTAGE_FRAMES][VG_EYES];
    struct vg_frame frames[FOOTAGE_FRAMES];
    struct vg_error error;
    struct vg_depth depth;
    struct vg_gatherer *gatherer;
    void *workspace;

    struct exposure first = { .scene = faultless };
    plant(&first, 0, VG_LEFT, amount);
    /* It is so small that it is not resized. */
    struct vg_eye_format format = { first.scene.width, first.scene.height, .pixel_aspect = 1 };
    must(count <= FOOTAGE_FRAMES && !vg_method_dense.open(&workspace, &format, &error) &&
         !vg_gatherer_open(&gatherer, &format, &error) &&
         !vg_map_alloc(&depth.map, format.width, format.height, &error) &&
         !vg_plane_alloc(&depth.support, format.width, format.height, &error));

    footage.count = count;
    for (int i = 0; i < count; i++) {
        for (int eye = 0; eye < VG_EYES; eye++) {
            struct exposure exposure = { .scene = faultless, .frame = i, .eye = eye, .gain = 1, .amount = amount };
            plant(&exposure, i, eye, amount);
            expose(&exposure, 977 * (2 * i + eye), &eyes[i][eye]);
        }

        frames[i] = (struct vg_frame){ format, eyes[i], { eyes[i][VG_LEFT].picture, eyes[i][VG_RIGHT].picture } };
        struct vg_history history = { 0 };
        for (int k = 0; k < vg_min(i, VG_EVIDENCE_HISTORY); k++)
            history.earlier[k] = frames[i - 1 - k].small;

        depth = (struct vg_depth){ .map = depth.map, .support = depth.support };
        must(!vg_method_dense.measure(workspace, &frames[i], &(struct vg_prepared){ 0 }, &depth, &error));
        footage.records[i] = (struct vg_record){ .moment.time_s = i / 25.0 };
        must(!vg_evidence_gather(gatherer, &frames[i], &history, &depth, &footage.records[i], &error));
    }

    for (int i = 0; i < count; i++)
        for (int eye = 0; eye < VG_EYES; eye++)
            vg_picture_free(&eyes[i][eye].picture);
    vg_plane_free(&depth.support);
    vg_map_free(&depth.map);
    vg_gatherer_close(gatherer);
    vg_method_dense.close(workspace);

    footage_read(&footage, 0);
    return &footage;
}

static struct footage *being_read;

/* The scenes' depths and the frames without a score are not faults that the tests plant. */
static void keep_readings(const struct vg_check *check, const struct vg_reading *readings)
{
    if (vg_finding_types[check->type]->display_limit || check->type == vg_finding_type_index("unmeasurable"))
        return;

    must(check->variant < FOOTAGE_VARIANTS);
    memcpy(being_read->readings[check->type][check->variant], readings, check->count * sizeof *readings);
}

void footage_read(struct footage *footage, double shift_percent)
{
    struct vg_error error;
    struct vg_profile profile;
    vg_profile_init(&profile);
    for (int i = 0; i < footage->count; i++)
        footage->records[i].moment.timecode = (struct vg_timecode){ .frames = i, .rate_num = 25, .rate_den = 1 };

    struct vg_review review = {
        .records = footage->records,
        .count = footage->count,
        .profile = &profile,
        .viewing = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235, .shift_percent = shift_percent },
    };
    must(!vg_review_open(&review, &error));
    review.shots.count = 1;
    review.shots.items[0] = (struct vg_shot){ .count = review.count, .scored = review.scored };

    being_read = footage;
    must(!vg_detect_findings(&review, keep_readings, &error));
    vg_review_close(&review);
}

int footage_faults(const struct footage *footage)
{
    int faults = 0;

    for (int type = 0; type < vg_finding_type_count; type++)
        for (int variant = 0; variant < FOOTAGE_VARIANTS; variant++) {
            bool over = false;
            for (int i = 0; i < footage->count; i++)
                over |= vg_is_over(footage->readings[type][variant][i].value, vg_finding_types[type]->warn);
            faults += over;
        }
    return faults;
}
