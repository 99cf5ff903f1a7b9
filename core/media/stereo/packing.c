#include "core/media/stereo/packing.h"

#include "core/media/io/limits.h"
#include "core/util/arithmetic.h"

#include <libavutil/common.h>
#include <libavutil/pixdesc.h>

/* An aspect outside this range is not believed. */
static const double MIN_ASPECT = 0.2, MAX_ASPECT = 5;

const char *const vg_layout_names[] = {
    [VG_LAYOUT_AUTO] = "auto",
    [VG_LAYOUT_SBS] = "sbs",
    [VG_LAYOUT_TB] = "tb",
    [VG_LAYOUT_FRAME_PACKED] = "frame-packed",
    [VG_LAYOUT_FRAME_ALTERNATE] = "frame-alternate",
    [VG_LAYOUT_ROW_INTERLEAVED] = "row-interleaved",
    [VG_LAYOUT_COLUMN_INTERLEAVED] = "column-interleaved",
    [VG_LAYOUT_SEPARATE] = "separate",
    [VG_LAYOUT_MULTIVIEW] = "multiview",
    NULL,
};

const char *const vg_projection_names[] = {
    [VG_PROJECTION_AUTO] = "auto",
    [VG_PROJECTION_FLAT] = "flat",
    [VG_PROJECTION_EQUIRECT180] = "equirect180",
    NULL,
};

bool vg_layout_has_frame_per_eye(enum vg_layout layout)
{
    return layout == VG_LAYOUT_FRAME_ALTERNATE || layout == VG_LAYOUT_SEPARATE || layout == VG_LAYOUT_MULTIVIEW;
}

struct vg_packing vg_packing_whole_frame(const struct vg_packing *packing)
{
    return (struct vg_packing){
        .layout = VG_LAYOUT_SEPARATE,
        .shapes = { packing->shapes[0], packing->shapes[0] },
        .sample_aspect = packing->sample_aspect,
    };
}

/* HDMI leaves a 24th of an eye's height between the eyes, which is a 49th of the frame: 45 rows at 1080p, and 30 at
 * 720p. Encoders pad those two frame heights to a multiple of 2 or 16. */
struct vg_rows vg_frame_packing_gap(int height)
{
    enum { HEIGHT_1080P = 2205, HEIGHT_720P = 1470 };
    if (height > HEIGHT_1080P && height <= FFALIGN(HEIGHT_1080P, 16))
        height = HEIGHT_1080P;
    if (height > HEIGHT_720P && height <= FFALIGN(HEIGHT_720P, 16))
        height = HEIGHT_720P;

    int eye_height = (height - ROUNDED_DIV(height, 49)) / 2;
    return (struct vg_rows){ eye_height, height - 2 * eye_height };
}

static struct vg_samples transpose(struct vg_samples in)
{
    return (struct vg_samples){ in.data, in.stride, in.step, in.height, in.width, in.format };
}

static struct vg_samples slice_rows(struct vg_samples in, int first, int count, int step)
{
    return (struct vg_samples){ in.data + first * in.stride, in.step, in.stride * step, in.width, count, in.format };
}

static struct vg_samples slice_columns(struct vg_samples in, int first, int count, int step)
{
    return transpose(slice_rows(transpose(in), first, count, step));
}

static struct vg_samples orient(struct vg_samples in, int orientation)
{
    if (orientation & VG_TRANSPOSE)
        in = transpose(in);
    if (orientation & VG_MIRROR_X)
        in = slice_columns(in, in.width - 1, in.width, -1);
    return orientation & VG_MIRROR_Y ? slice_rows(in, in.height - 1, in.height, -1) : in;
}

/* The size of the frame once it is upright. */
static struct vg_frame_shape upright_shape(struct vg_frame_shape shape)
{
    return shape.orientation & VG_TRANSPOSE ? (struct vg_frame_shape){ shape.height, shape.width, 0 } : shape;
}

/* Cuts the first eye (slot 0) or the second (slot 1) out of an upright component. A subsampled component is smaller
 * than its upright `frame`. */
static struct vg_samples slice_slot(struct vg_samples in, enum vg_layout layout, int slot, struct vg_frame_shape frame)
{
    struct vg_rows gap = vg_frame_packing_gap(frame.height);

    switch (layout) {
    case VG_LAYOUT_SBS:
        return slice_columns(in, slot * (in.width - in.width / 2), in.width / 2, 1);
    case VG_LAYOUT_TB:
        return slice_rows(in, slot * (in.height - in.height / 2), in.height / 2, 1);
    case VG_LAYOUT_FRAME_PACKED:
        return slice_rows(in, slot * (gap.first + gap.count) * in.height / frame.height,
                          gap.first * in.height / frame.height, 1);
    /* Subsampled chroma has already mixed the lines of the two eyes, so both get all of it. */
    case VG_LAYOUT_ROW_INTERLEAVED:
        return in.height < frame.height ? in : slice_rows(in, slot, frame.height / 2, 2);
    case VG_LAYOUT_COLUMN_INTERLEAVED:
        return in.width < frame.width ? in : slice_columns(in, slot, frame.width / 2, 2);
    default:
        return in;
    }
}

static bool uses_one_field(const struct vg_packing *packing)
{
    /* Rows that alternate between the eyes are not fields, and frame packing is progressive. */
    return packing->interlaced && packing->layout != VG_LAYOUT_ROW_INTERLEAVED &&
           packing->layout != VG_LAYOUT_FRAME_PACKED &&
           !((packing->shapes[0].orientation | packing->shapes[1].orientation) & VG_TRANSPOSE);
}

int vg_packing_frame_of(const struct vg_packing *packing, int eye)
{
    if (packing->offset_eyes)
        return eye;
    return vg_layout_has_frame_per_eye(packing->layout) ? eye ^ packing->right_first : 0;
}

static struct vg_samples slice_eye(const struct vg_packing *packing, int eye, struct vg_samples stored)
{
    struct vg_frame_shape shape = packing->shapes[vg_packing_frame_of(packing, eye)];

    struct vg_samples view = orient(stored, shape.orientation);
    view = slice_slot(view, packing->layout, eye ^ packing->right_first, upright_shape(shape));
    view = orient(view, packing->flips[eye]);
    return uses_one_field(packing) ? slice_rows(view, 0, view.height / 2, 2) : view;
}

struct vg_samples vg_packing_eye_samples(const struct vg_packing *packing, int eye, const AVFrame *frame, int component)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const AVComponentDescriptor *descriptor = &format->comp[component];

    struct vg_samples stored = {
        .data = frame->data[descriptor->plane] + descriptor->offset,
        .step = descriptor->step,
        .stride = frame->linesize[descriptor->plane],
        .width = AV_CEIL_RSHIFT(frame->width, component ? format->log2_chroma_w : 0),
        .height = AV_CEIL_RSHIFT(frame->height, component ? format->log2_chroma_h : 0),
        .format = { .bytes = (descriptor->depth + 7) / 8,
                    .shift = vg_max(16 - descriptor->depth, 0),
                    .big_endian = format->flags & AV_PIX_FMT_FLAG_BE,
                    .floating = format->flags & AV_PIX_FMT_FLAG_FLOAT },
    };
    return slice_eye(packing, eye, stored);
}

static double pixel_aspect(const struct vg_packing *packing)
{
    double aspect = packing->pixel_aspect ? packing->pixel_aspect : packing->sample_aspect;
    return aspect >= MIN_ASPECT && aspect <= MAX_ASPECT ? aspect : 1;
}

struct vg_eye_format vg_packing_format(const struct vg_packing *packing)
{
    /* Slicing a view whose strides are zero gives the eye's size without any pixels. */
    struct vg_frame_shape shape = packing->shapes[vg_packing_frame_of(packing, VG_LEFT)];
    struct vg_samples empty = { .data = &(uint8_t){ 0 }, .width = shape.width, .height = shape.height };
    struct vg_samples eye = slice_eye(packing, VG_LEFT, empty);

    return (struct vg_eye_format){ eye.width, eye.height,
                                   .pixel_aspect = pixel_aspect(packing) / (uses_one_field(packing) ? 2 : 1) };
}

enum vg_status vg_packing_check(const struct vg_packing *packing, const char *name, struct vg_error *error)
{
    struct vg_eye_format eye = vg_packing_format(packing);
    if (vg_min(eye.width, eye.height) >= VG_MIN_EYE_SIDE)
        return VG_OK;

    return vg_fail(error, VG_UNSUPPORTED, "an eye of %s is only %dx%d; measuring needs at least %d pixels a side", name,
                   eye.width, eye.height, VG_MIN_EYE_SIDE);
}
