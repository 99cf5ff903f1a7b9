#include "core/media/stereo/remapped_source.h"

#include "core/media/stereo/image_circle.h"
#include "core/media/stereo/remap.h"

#include <stdlib.h>

struct remapped_source {
    struct vg_source source;
    struct vg_source *equirect;
    struct vg_remap luma, chroma; /* made at the first read, when the wanted size is known */
};

/* It owns the planes of its eyes. */
struct remapped_pair {
    struct vg_pair pair;
    const struct remapped_source *source;
    struct vg_pair *equirect; /* until it is unpacked */
};

static bool has_own_detail(const struct vg_eye *eye)
{
    return eye->detail.data != eye->picture.y.data;
}

static enum vg_status remap_eye(const struct remapped_source *source, const struct vg_eye *from, struct vg_eye *to,
                                struct vg_error *error)
{
    /* A headset has no bars or floating windows, so an eye is all picture unless it is all black. */
    if (from->active.width > 0)
        to->active = (struct vg_rect){ 0, 0, source->source.format.width, source->source.format.height };

    if (vg_remap_plane(&source->luma, &from->picture.y, &to->picture.y, error) ||
        vg_remap_plane(&source->chroma, &from->picture.cb, &to->picture.cb, error) ||
        vg_remap_plane(&source->chroma, &from->picture.cr, &to->picture.cr, error))
        return error->status;

    if (has_own_detail(from))
        return vg_remap_plane(&source->luma, &from->detail, &to->detail, error);
    to->detail = to->picture.y;
    return VG_OK;
}

static enum vg_status unpack(struct vg_pair *pair, struct vg_error *error)
{
    struct remapped_pair *self = (struct remapped_pair *)pair;
    enum vg_status status = self->equirect->unpack(self->equirect, error);

    for (int eye = 0; eye < VG_EYES && !status; eye++)
        status = remap_eye(self->source, &self->equirect->eyes[eye], &pair->eyes[eye], error);
    if (!status)
        vg_hide_image_circle(pair->eyes);

    self->equirect->release(self->equirect);
    self->equirect = NULL;
    return status;
}

static void release(struct vg_pair *pair)
{
    struct remapped_pair *self = (struct remapped_pair *)pair;
    if (self->equirect)
        self->equirect->release(self->equirect);

    for (struct vg_eye *eye = pair->eyes; eye < pair->eyes + VG_EYES; eye++) {
        if (has_own_detail(eye))
            vg_plane_free(&eye->detail);
        vg_picture_free(&eye->picture);
    }
    free(self);
}

static enum vg_status make_tables(struct remapped_source *self, struct vg_error *error)
{
    struct vg_size size = self->source.wanted;
    if (size.width == 0)
        size = (struct vg_size){ self->source.format.width, self->source.format.height };

    if (vg_remap_init(&self->luma, size, error) ||
        vg_remap_init(&self->chroma, (struct vg_size){ (size.width + 1) / 2, (size.height + 1) / 2 }, error))
        return error->status;

    self->equirect->wanted = self->luma.equirect;
    return VG_OK;
}

static enum vg_status read_pair(struct vg_source *source, struct vg_pair **pair, struct vg_error *error)
{
    struct remapped_source *self = (struct remapped_source *)source;
    struct vg_pair *equirect;
    *pair = NULL;

    if ((!self->luma.positions && make_tables(self, error)) || self->equirect->read(self->equirect, &equirect, error))
        return error->status;
    if (!equirect)
        return VG_OK;

    struct remapped_pair *remapped = malloc(sizeof *remapped);
    if (!remapped) {
        equirect->release(equirect);
        return vg_fail_memory(error);
    }

    *remapped = (struct remapped_pair){
        .pair = { .moment = equirect->moment,
                  .damaged = equirect->damaged,
                  .resized = equirect->resized,
                  .wanted = source->wanted,
                  .unpack = unpack,
                  .release = release },
        .source = self,
        .equirect = equirect,
    };
    *pair = &remapped->pair;
    return VG_OK;
}

static void close_source(struct vg_source *source)
{
    struct remapped_source *self = (struct remapped_source *)source;

    self->equirect->close(self->equirect);
    vg_remap_free(&self->luma);
    vg_remap_free(&self->chroma);
    free(self);
}

enum vg_status vg_remapped_source_open(struct vg_source *equirect, struct vg_source **source, struct vg_error *error)
{
    struct remapped_source *self = malloc(sizeof *self);
    if (!self) {
        equirect->close(equirect);
        return vg_fail_memory(error);
    }

    *self = (struct remapped_source){
        .source = { .format = vg_remapped_format(equirect->format), .read = read_pair, .close = close_source },
        .equirect = equirect,
    };
    *source = &self->source;
    return VG_OK;
}
