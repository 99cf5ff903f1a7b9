#include "core/media/stereo/unpack.h"

#include "core/media/stereo/bars.h"
#include "core/media/stereo/conform.h"
#include "core/media/stereo/convert.h"
#include "core/media/stereo/reduction.h"

#include <stdlib.h>

struct decoded_pair {
    struct vg_pair pair;
    struct vg_packing packing;
    AVFrame *frames[2];
    struct vg_eye_buffers buffers[VG_EYES];
};

static void free_frames(struct decoded_pair *self)
{
    av_frame_free(&self->frames[0]);
    av_frame_free(&self->frames[1]);
}

/* Where a span of halved pixels ends at full size. Each is centred on the first of those that it replaces. */
static int full_size_end(int end, int halvings, int side)
{
    return end << halvings >= side ? side : ((end - 1) << halvings) + 1;
}

static struct vg_rect full_size_area(struct vg_rect area, int halvings, struct vg_size full)
{
    if (area.width == 0)
        return area;

    int x = area.x << halvings, y = area.y << halvings;
    return (struct vg_rect){ x, y, full_size_end(area.x + area.width, halvings, full.width) - x,
                             full_size_end(area.y + area.height, halvings, full.height) - y };
}

static enum vg_status unpack(struct vg_pair *pair, struct vg_error *error)
{
    struct decoded_pair *self = (struct decoded_pair *)pair;
    struct vg_packing decoded = vg_packing_as_decoded(&self->packing);
    for (int i = 0; i < 2 && self->frames[i]; i++)
        if (vg_frame_conform(&self->frames[i], decoded.shapes[i], error))
            return error->status;

    struct vg_eye_format format = vg_packing_format(&self->packing);
    struct vg_size full = { format.width, format.height };
    for (int eye = 0; eye < VG_EYES; eye++) {
        const AVFrame *frame = self->frames[vg_packing_frame_of(&decoded, eye)];
        struct vg_eye_samples samples = vg_eye_samples_of(&decoded, eye, frame);
        samples.halved = self->packing.halvings > 0;
        samples.oversampled = vg_packing_is_vr180(&self->packing);

        if (vg_eye_convert(samples, frame, pair->wanted, &pair->eyes[eye].picture, &self->buffers[eye], error))
            return error->status;
        pair->eyes[eye].active = full_size_area(vg_active_area(&samples), self->packing.halvings, full);
    }

    enum vg_status status = vg_eyes_add_detail(pair->eyes, full, self->buffers, error);
    if (!self->buffers[VG_LEFT].borrows_frame && !self->buffers[VG_RIGHT].borrows_frame)
        free_frames(self);
    return status;
}

static void release(struct vg_pair *pair)
{
    struct decoded_pair *self = (struct decoded_pair *)pair;

    free_frames(self);
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_eye_buffers_free(&self->buffers[eye]);
    free(self);
}

enum vg_status vg_pair_from_frames(const struct vg_packing *packing, const AVFrame *first, const AVFrame *second,
                                   struct vg_pair **pair, struct vg_error *error)
{
    struct decoded_pair *self = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    *self = (struct decoded_pair){
        .pair = { .damaged = !first, .unpack = unpack, .release = release },
        .packing = *packing,
        .frames = { first ? av_frame_clone(first) : NULL, first && second ? av_frame_clone(second) : NULL },
    };
    if (first && (!self->frames[0] || (second && !self->frames[1]))) {
        release(&self->pair);
        return vg_fail_memory(error);
    }

    *pair = &self->pair;
    return VG_OK;
}
