#include "core/measure/pipeline/stages.h"

#include "core/image/resize.h"
#include "core/util/arithmetic.h"
#include "core/util/clock.h"

#include <stdlib.h>
#include <string.h>

enum vg_status vg_bench_open(struct vg_bench *bench, const struct vg_method *method, const struct vg_eye_format *format,
                             struct vg_error *error)
{
    int width, height;
    vg_small_size(format, &width, &height);
    *bench = (struct vg_bench){ .method = method, .format = *format };
    if (method->open(&bench->workspace, format, error) || vg_gatherer_open(&bench->gatherer, format, error) ||
        vg_map_alloc(&bench->depth.map, width, height, error) ||
        vg_plane_alloc(&bench->depth.support, width, height, error))
        return error->status;
    return VG_OK;
}

void vg_bench_close(struct vg_bench *bench)
{
    if (bench->workspace)
        bench->method->close(bench->workspace);
    if (bench->gatherer)
        vg_gatherer_close(bench->gatherer);
    vg_map_free(&bench->depth.map);
    vg_plane_free(&bench->depth.support);
}

void vg_bench_charge(struct vg_bench *bench, enum vg_stage stage)
{
    double now_s = vg_clock_s(CLOCK_THREAD_CPUTIME_ID);
    bench->stage_cpu_s[stage] += now_s - bench->clock_s;
    bench->clock_s = now_s;
}

static bool is_black(const struct vg_frame *frame)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        if (frame->eyes[eye].active.width <= 0 || frame->eyes[eye].active.height <= 0)
            return true;
    return false;
}

static double share_from(const struct vg_plane *luma, int level)
{
    int count = 0;
    for (int y = 0; y < luma->height; y++)
        for (int x = 0; x < luma->width; x++)
            count += vg_row(luma, y)[x] >= level;
    return (double)count / (luma->width * luma->height);
}

/* In a fade one eye may reach black a frame before the other, but that one is then dim all over. A title on black, or
 * the lamps of a night scene, light little of the picture but are bright. */
static enum vg_reason reason_for_black(const struct vg_frame *frame)
{
    enum { LIT_LEVEL = 48, BRIGHT_LEVEL = 96 };
    const double lit_share = 0.05, bright_share = 0.0005;
    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct vg_plane *luma = &frame->small[eye].y;
        if (share_from(luma, LIT_LEVEL) >= lit_share || share_from(luma, BRIGHT_LEVEL) >= bright_share)
            return VG_REASON_ONE_EYE_BLACK;
    }
    return VG_REASON_BLACK;
}

/* The grain on a white-out or on the last of a fade never matches, but that is no disagreement between the eyes. */
static bool is_blank(const struct vg_frame *frame)
{
    enum { STEP = 4, GRAIN_LEVELS = 12 };
    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct vg_plane *luma = &frame->small[eye].y;
        int darkest = UINT8_MAX, brightest = 0;
        /* The middle, which is clear of any bars. */
        for (int y = luma->height / 5; y < luma->height * 4 / 5; y += STEP)
            for (int x = luma->width / 5; x < luma->width * 4 / 5; x += STEP) {
                darkest = vg_min(darkest, vg_row(luma, y)[x]);
                brightest = vg_max(brightest, vg_row(luma, y)[x]);
            }
        if (brightest - darkest > GRAIN_LEVELS)
            return false;
    }
    return true;
}

enum vg_status vg_slot_unpack(struct vg_slot *slot, struct vg_bench *bench, bool prepare, struct vg_error *error)
{
    free(slot->prepared);
    slot->prepared = NULL;
    slot->damaged = slot->pair->damaged;
    if (slot->damaged)
        return VG_OK;
    if (slot->pair->unpack(slot->pair, error))
        return error->status;

    struct vg_frame *frame = &slot->frame;
    frame->format = bench->format;
    frame->eyes = slot->pair->eyes;
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_picture *small = &frame->small[eye];
        if ((!small->y.data && vg_picture_alloc(small, bench->depth.map.width, bench->depth.map.height, error)) ||
            vg_picture_resize(&frame->eyes[eye].picture, small, error))
            return error->status;
    }
    vg_bench_charge(bench, VG_STAGE_UNPACK);

    if (prepare && bench->method->prepare && !is_black(frame) &&
        bench->method->prepare(bench->workspace, frame, &slot->prepared, error))
        return error->status;
    vg_bench_charge(bench, VG_STAGE_DEPTH);
    return VG_OK;
}

/* So that nothing of an earlier frame shows through. */
static void clear_depth(struct vg_depth *depth, enum vg_reason reason, float confidence)
{
    *depth =
        (struct vg_depth){ .reason = reason, .confidence = confidence, .map = depth->map, .support = depth->support };
    vg_map_clear(&depth->map);
    memset(depth->support.data, VG_SUPPORT_FILLED, depth->support.stride * depth->support.height);
}

enum vg_status vg_slot_measure(struct vg_slot *slot, struct vg_bench *bench, const struct vg_prepared *prepared,
                               const struct vg_history *history, struct vg_error *error)
{
    struct vg_record *record = &slot->record;
    *record = (struct vg_record){ .moment = slot->pair->moment, .reason = VG_REASON_DAMAGED };
    if (slot->damaged)
        return VG_OK;

    const struct vg_frame *frame = &slot->frame;
    struct vg_depth *depth = &bench->depth;
    bool black = is_black(frame);
    clear_depth(depth, black ? reason_for_black(frame) : VG_REASON_BLACK, 0);
    if (!black && bench->method->measure(bench->workspace, frame, prepared, depth, error))
        return error->status;
    if (depth->reason == VG_REASON_NO_MATCH && is_blank(frame))
        depth->reason = VG_REASON_NO_DETAIL;
    if (depth->reason != VG_MEASURED)
        clear_depth(depth, depth->reason, depth->confidence);
    record->reason = depth->reason;
    record->confidence = depth->confidence;
    record->rig = depth->rig;
    record->distribution = depth->distribution;
    vg_bench_charge(bench, VG_STAGE_DEPTH);

    if (vg_evidence_gather(bench->gatherer, frame, history, depth, &record->evidence, error))
        return error->status;
    vg_bench_charge(bench, VG_STAGE_EVIDENCE);

    struct vg_pictures pictures = { depth->map, { frame->small[VG_LEFT], frame->small[VG_RIGHT] } };
    enum vg_status status = vg_pictures_pack(&pictures, &slot->packed, error);
    vg_bench_charge(bench, VG_STAGE_PACK);
    return status;
}

void vg_slot_release_pair(struct vg_slot *slot)
{
    if (slot->pair)
        slot->pair->release(slot->pair);
    slot->pair = NULL;
    slot->frame.eyes = NULL;
}

void vg_slot_free(struct vg_slot *slot)
{
    vg_slot_release_pair(slot);
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_picture_free(&slot->frame.small[eye]);
    free(slot->prepared);
    free(slot->packed.data);
}
