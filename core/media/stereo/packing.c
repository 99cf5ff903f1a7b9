#include "core/media/stereo/packing.h"

#include "core/media/io/limits.h"
#include "core/media/stereo/samples.h"
#include "core/util/arithmetic.h"

#include <libavutil/common.h>
#include <libavutil/pixdesc.h>

const char *vg_layout_name(enum vg_layout layout)
{
    static const char *const names[] = {
        [VG_LAYOUT_AUTO] = "auto",
        [VG_LAYOUT_SBS] = "sbs",
        [VG_LAYOUT_TB] = "tb",
        [VG_LAYOUT_FRAME_PACKED] = "frame-packed",
        [VG_LAYOUT_FRAME_ALTERNATE] = "frame-alternate",
        [VG_LAYOUT_ROW_INTERLEAVED] = "row-interleaved",
        [VG_LAYOUT_COLUMN_INTERLEAVED] = "column-interleaved",
        [VG_LAYOUT_SEPARATE] = "separate",
        [VG_LAYOUT_MULTIVIEW] = "multiview",
    };
    return names[layout];
}

bool vg_layout_takes_two_frames(enum vg_layout layout)
{
    return layout == VG_LAYOUT_FRAME_ALTERNATE || layout == VG_LAYOUT_SEPARATE || layout == VG_LAYOUT_MULTIVIEW;
}

struct vg_packing vg_packing_for(const AVFrame *frame, int turn)
{
    struct vg_frame_shape shape = { frame->width, frame->height, turn };
    AVRational aspect = frame->sample_aspect_ratio;
    struct vg_packing packing = { .shapes = { shape, shape } };
    if (aspect.num > 0 && aspect.den > 0)
        packing.sample_aspect = av_q2d(turn & VG_TURN_TRANSPOSE ? av_inv_q(aspect) : aspect);
#ifdef AV_FRAME_FLAG_INTERLACED
    packing.one_field = frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
    packing.one_field = frame->interlaced_frame;
#endif
    return packing;
}

/* HDMI leaves a 24th of an eye's height between the eyes: 45 rows at 1080p, and 30 at 720p. */
struct vg_rows vg_frame_packing_gap(int height)
{
    /* Encoders pad those two heights to a multiple of 2 or 16. */
    if (height > 2205 && height <= 2208)
        height = 2205;
    if (height > 1470 && height <= 1472)
        height = 1470;
    int eye = (height - (height + 24) / 49) / 2;
    return (struct vg_rows){ eye, height - 2 * eye };
}

static struct vg_samples transposed(struct vg_samples in)
{
    return (struct vg_samples){ in.data, in.stride, in.step, in.height, in.width };
}

static struct vg_samples rows(struct vg_samples in, int first, int count, int every)
{
    return (struct vg_samples){ in.data + first * in.stride, in.step, in.stride * every, in.width, count };
}

static struct vg_samples columns(struct vg_samples in, int first, int count, int every)
{
    return transposed(rows(transposed(in), first, count, every));
}

static struct vg_samples turned(struct vg_samples in, int turn)
{
    if (turn & VG_TURN_TRANSPOSE)
        in = transposed(in);
    if (turn & VG_TURN_MIRROR_X)
        in = columns(in, in.width - 1, in.width, -1);
    return turn & VG_TURN_MIRROR_Y ? rows(in, in.height - 1, in.height, -1) : in;
}

/* The part of an upright component, in a frame of `width` by `height` pixels, that lies in `slot`. */
static struct vg_samples unpacked(struct vg_samples in, enum vg_layout layout, int slot, int width, int height)
{
    struct vg_rows gap = vg_frame_packing_gap(height);
    switch (layout) {
    case VG_LAYOUT_SBS:
        return columns(in, slot * (in.width - in.width / 2), in.width / 2, 1);
    case VG_LAYOUT_TB:
        return rows(in, slot * (in.height - in.height / 2), in.height / 2, 1);
    case VG_LAYOUT_FRAME_PACKED:
        return rows(in, slot * (gap.first + gap.count) * in.height / height, gap.first * in.height / height, 1);
    /* Subsampled chroma has already mixed the lines of the two eyes. */
    case VG_LAYOUT_ROW_INTERLEAVED:
        return in.height < height ? in : rows(in, slot, height / 2, 2);
    case VG_LAYOUT_COLUMN_INTERLEAVED:
        return in.width < width ? in : columns(in, slot, width / 2, 2);
    default:
        return in;
    }
}

static bool takes_one_field(const struct vg_packing *packing)
{
    /* Rows that alternate between the eyes are not fields, and frame packing is progressive. */
    return packing->one_field && packing->layout != VG_LAYOUT_ROW_INTERLEAVED &&
           packing->layout != VG_LAYOUT_FRAME_PACKED &&
           !((packing->shapes[0].turn | packing->shapes[1].turn) & VG_TURN_TRANSPOSE);
}

int vg_packing_frame_of(const struct vg_packing *packing, int eye)
{
    if (packing->out_of_step)
        return eye;
    return vg_layout_takes_two_frames(packing->layout) ? eye ^ packing->right_first : 0;
}

static struct vg_samples cut(const struct vg_packing *packing, int eye, struct vg_samples stored)
{
    struct vg_frame_shape shape = packing->shapes[vg_packing_frame_of(packing, eye)];
    bool across = shape.turn & VG_TURN_TRANSPOSE;
    struct vg_samples part = unpacked(turned(stored, shape.turn), packing->layout, eye ^ packing->right_first,
                                      across ? shape.height : shape.width, across ? shape.width : shape.height);
    part = turned(part, packing->flips[eye]);
    return takes_one_field(packing) ? rows(part, 0, part.height / 2, 2) : part;
}

struct vg_samples vg_packing_cut(const struct vg_packing *packing, int eye, const AVFrame *frame, int component)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const AVComponentDescriptor *place = &format->comp[component];
    return cut(packing, eye,
               (struct vg_samples){
                   .data = frame->data[place->plane] + place->offset,
                   .step = place->step,
                   .stride = frame->linesize[place->plane],
                   .width = AV_CEIL_RSHIFT(frame->width, component ? format->log2_chroma_w : 0),
                   .height = AV_CEIL_RSHIFT(frame->height, component ? format->log2_chroma_h : 0),
               });
}

/* Muxers disagree on whether the aspect tag describes a squeeze, so a factor of 2 in it is ignored, and the frame's
 * shape decides: a squeezed pair keeps the shape of a screen, and a full one is twice as wide or as high. */
static double pixel_aspect(const struct vg_packing *packing)
{
    double tagged = packing->sample_aspect >= 0.2 && packing->sample_aspect <= 5 ? packing->sample_aspect : 1;
    bool across = packing->layout == VG_LAYOUT_SBS || packing->layout == VG_LAYOUT_COLUMN_INTERLEAVED;
    bool down = packing->layout == VG_LAYOUT_TB || packing->layout == VG_LAYOUT_ROW_INTERLEAVED;
    if (packing->full_size || (!across && !down))
        return tagged;
    double plain = tagged > 1.9 ? tagged / 2 : tagged < 0.55 ? tagged * 2 : tagged;
    struct vg_frame_shape frame = packing->shapes[0];
    double shape = plain * (frame.turn & VG_TURN_TRANSPOSE ? (double)frame.height / frame.width
                                                           : (double)frame.width / frame.height);
    if (across)
        return shape < 1.95 || (shape > 2.33 && shape < 2.42) ? 2 * plain : plain;
    return shape > 1.24 ? plain / 2 : plain;
}

struct vg_eye_format vg_packing_format(const struct vg_packing *packing)
{
    uint8_t nothing = 0;
    struct vg_frame_shape shape = packing->shapes[vg_packing_frame_of(packing, VG_LEFT)];
    struct vg_samples eye = cut(packing, VG_LEFT, (struct vg_samples){ &nothing, 0, 0, shape.width, shape.height });
    return (struct vg_eye_format){ eye.width, eye.height, pixel_aspect(packing) / (takes_one_field(packing) ? 2 : 1) };
}

enum vg_status vg_packing_check(const struct vg_packing *packing, const char *name, struct vg_error *error)
{
    struct vg_eye_format eye = vg_packing_format(packing);
    if (vg_min(eye.width, eye.height) >= VG_MIN_EYE_SIDE)
        return VG_OK;
    return vg_fail(error, VG_UNSUPPORTED, "an eye of %s is only %dx%d; measuring needs at least %d pixels a side", name,
                   eye.width, eye.height, VG_MIN_EYE_SIDE);
}
