#include "core/media/stereo/unpack.h"

#include "core/media/stereo/bars.h"
#include "core/media/stereo/convert.h"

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

static enum vg_status unpack(struct vg_pair *pair, struct vg_error *error)
{
    struct decoded_pair *self = (struct decoded_pair *)pair;
    for (int i = 0; i < 2 && self->frames[i]; i++)
        if (vg_frame_conform(&self->frames[i], self->packing.shapes[i], error))
            return error->status;

    for (int eye = 0; eye < VG_EYES; eye++) {
        const AVFrame *frame = self->frames[vg_packing_frame_of(&self->packing, eye)];
        if (vg_eye_convert(&self->packing, eye, frame, &pair->eyes[eye].picture, &self->buffers[eye], error))
            return error->status;
        pair->eyes[eye].active = vg_active_area(&pair->eyes[eye].picture.y);
    }

    enum vg_status status = vg_eyes_add_detail(pair->eyes, self->buffers, error);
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
