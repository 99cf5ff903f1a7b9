/* Pairs that hold decoded frames, and unpack them when asked. */
#include "core/media/stereo/bars.h"
#include "core/media/stereo/convert.h"

#include <stdlib.h>

struct decoded_pair {
    struct vg_pair pair;
    struct vg_packing packing;
    AVFrame *frames[2];
    struct vg_eye_pixels pixels[VG_EYES];
};

static void drop_frames(struct decoded_pair *self)
{
    av_frame_free(&self->frames[0]);
    av_frame_free(&self->frames[1]);
}

static enum vg_status develop(struct vg_pair *pair, struct vg_error *error)
{
    struct decoded_pair *self = (struct decoded_pair *)pair;
    enum vg_status status;
    for (int i = 0; i < 2 && self->frames[i]; i++)
        if ((status = vg_frame_conform(&self->frames[i], self->packing.shapes[i], error)))
            return status;
    for (int eye = 0; eye < VG_EYES; eye++) {
        const AVFrame *frame = self->frames[vg_packing_frame_of(&self->packing, eye)];
        if ((status = vg_eye_convert(&self->packing, eye, frame, &pair->eyes[eye].picture, &self->pixels[eye], error)))
            return status;
        pair->eyes[eye].active = vg_active_area(&pair->eyes[eye].picture.y);
    }
    status = vg_eyes_add_detail(pair->eyes, self->pixels, error);
    if (!self->pixels[VG_LEFT].borrows && !self->pixels[VG_RIGHT].borrows)
        drop_frames(self);
    return status;
}

static void release(struct vg_pair *pair)
{
    struct decoded_pair *self = (struct decoded_pair *)pair;
    drop_frames(self);
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_eye_pixels_free(&self->pixels[eye]);
    free(self);
}

enum vg_status vg_pair_from_frames(const struct vg_packing *packing, const AVFrame *first, const AVFrame *second,
                                   struct vg_pair **pair, struct vg_error *error)
{
    struct decoded_pair *self = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);
    self->pair = (struct vg_pair){ .damaged = !first, .unpack = develop, .release = release };
    self->packing = *packing;
    const AVFrame *frames[] = { first, second };
    for (int i = 0; i < 2 && frames[i]; i++)
        if (!(self->frames[i] = av_frame_clone(frames[i]))) {
            release(&self->pair);
            return vg_fail_memory(error);
        }
    *pair = &self->pair;
    return VG_OK;
}
