#include "core/media/stereo/squeeze.h"

#include "core/util/arithmetic.h"

#include <math.h>

/* Unless they say otherwise, these are ratios of width to height. */
static const struct {
    double doubled_tag, halved_tag, min_screen, max_screen, max_flat, min_scope, max_scope, tolerance, min_span;
    int standard_width_step;
} tuning = {
    /* A sample aspect beyond these includes a factor of 2. */
    .doubled_tag = 1.9,
    .halved_tag = 0.55,
    /* Eyes are squeezed to fit a screen, and screens run from 5:4 to CinemaScope. */
    .min_screen = 1.24,
    .max_screen = 2.48,
    /* Past this, a squeezed side-by-side pair has the shape of two full eyes that are nearly square. */
    .max_flat = 1.95,
    .min_scope = 2.33,
    .max_scope = 2.42,
    /* Relative: covers sizes that are rounded to 16 pixels. */
    .tolerance = 0.015,
    /* Share. Bars lie along one axis, and floating windows may take a little from the other. */
    .min_span = 0.85,
    /* Pixels. Video and cinema frames are 1280, 1920, 2048, 2560, 3840 or 4096 wide. */
    .standard_width_step = 128,
};

/* Television's and cinema's. */
static const double screen_shapes[] = { 1.25,  1.333, 1.375, 1.43, 1.5, 1.6,  1.667,
                                        1.778, 1.85,  1.896, 2,    2.2, 2.35, 2.39 };

/* Phones' and cameras', which are never squeezed. */
static const double upright_shapes[] = { 0.5625, 0.667, 0.75, 0.8, 1 };

/* What a packed frame says of its eyes. */
struct frame {
    double squeeze;    /* the factor on a squeezed eye's pixel aspect: 2, 0.5, or 1 if it cannot be squeezed */
    double full_pixel; /* the pixel aspect of a full-size eye */
    double full_shape; /* and its proportions */
    double declared;   /* the factor that the sample aspect includes: 2, 0.5 or 1 */
    bool standard_width;
};

struct reading {
    bool squeezed;
    bool open; /* the other reading is as likely */
};

static double squeeze_of(const struct vg_packing *packing)
{
    if (packing->full_size || vg_packing_is_vr180(packing))
        return 1;
    if (packing->layout == VG_LAYOUT_SBS || packing->layout == VG_LAYOUT_COLUMN_INTERLEAVED)
        return 2;
    return packing->layout == VG_LAYOUT_TB || packing->layout == VG_LAYOUT_ROW_INTERLEAVED ? 0.5 : 1;
}

static struct frame frame_of(const struct vg_packing *packing)
{
    struct vg_packing whole_frame = vg_packing_whole_frame(packing);
    struct vg_eye_format format = vg_packing_format(&whole_frame);
    struct frame frame = {
        .squeeze = squeeze_of(packing),
        .declared = 1,
        .standard_width = format.width % tuning.standard_width_step == 0,
    };

    if (frame.squeeze != 1 && format.pixel_aspect > tuning.doubled_tag)
        frame.declared = 2;
    if (frame.squeeze != 1 && format.pixel_aspect < tuning.halved_tag)
        frame.declared = 0.5;

    frame.full_pixel = format.pixel_aspect / frame.declared;
    frame.full_shape = frame.full_pixel * format.width / format.height / frame.squeeze;
    return frame;
}

static bool is_among(double shape, const double *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(shape / shapes[i] - 1) < tuning.tolerance)
            return true;
    return false;
}

static bool is_screen_shape(double shape)
{
    return is_among(shape, screen_shapes, VG_COUNT(screen_shapes));
}

/* A squeezed pair keeps the shape of a screen, and a full-size pair is twice as wide or as high. */
static bool looks_squeezed(const struct frame *frame, double full_shape)
{
    double shape = full_shape * frame->squeeze;
    if (frame->squeeze < 1)
        return shape > tuning.min_screen;
    return shape < tuning.max_flat || (shape > tuning.min_scope && shape < tuning.max_scope);
}

/* For a picture that has this shape if it is full size. */
static struct reading read_shape(const struct frame *frame, double full_shape)
{
    if (full_shape >= tuning.min_screen && full_shape <= tuning.max_screen)
        return (struct reading){ .squeezed = false };

    double squeezed_shape = full_shape * frame->squeeze;
    bool fits_squeezed = is_screen_shape(squeezed_shape);
    bool fits_full = is_among(full_shape, upright_shapes, VG_COUNT(upright_shapes));
    if (fits_full && !fits_squeezed)
        return (struct reading){ .squeezed = false };

    /* Photographs are cropped to any size, so two of them may have a wide screen's shape by chance. */
    bool by_chance = frame->squeeze > 1 && squeezed_shape > tuning.max_flat && !frame->standard_width;
    if (fits_squeezed && !fits_full && !by_chance)
        return (struct reading){ .squeezed = true };

    /* An eye too wide for a screen is wider still if it is squeezed sideways. */
    if (frame->squeeze > 1 && full_shape > tuning.max_screen)
        return (struct reading){ .squeezed = false };

    /* Some muxers declare a squeeze for any packed video, so a declared one leaves a common full shape possible. */
    if (frame->declared != 1) {
        bool squeezed = frame->declared == frame->squeeze;
        return (struct reading){ squeezed, .open = squeezed && fits_full };
    }
    return (struct reading){ looks_squeezed(frame, full_shape), .open = true };
}

/* Full-size eyes may be padded to fit an ordinary frame. But a dark scene can pass for bars, so they overrule the frame
 * only if what they leave is clearly full size, and that is certain only if it has a standard shape. */
static struct reading read_picture(const struct frame *frame, struct vg_extent picture)
{
    struct reading by_frame = read_shape(frame, frame->full_shape);
    if (!by_frame.squeezed || !vg_extent_is_picture(picture))
        return by_frame;

    double shape = frame->full_shape * picture.width / picture.height;
    struct reading by_picture = read_shape(frame, shape);
    if (by_picture.squeezed)
        return (struct reading){ .squeezed = true, .open = by_frame.open && by_picture.open };

    if (by_picture.open || frame->declared == frame->squeeze)
        return (struct reading){ .squeezed = true, .open = true };
    return (struct reading){ .squeezed = false, .open = !is_screen_shape(shape) };
}

bool vg_extent_is_picture(struct vg_extent extent)
{
    return fmax(extent.width, extent.height) >= tuning.min_span && fmin(extent.width, extent.height) > 0;
}

double vg_squeeze_by_frame(const struct vg_packing *packing)
{
    struct frame frame = frame_of(packing);
    return frame.full_pixel * (looks_squeezed(&frame, frame.full_shape) ? frame.squeeze : 1);
}

bool vg_squeeze_depends_on_bars(const struct vg_packing *packing)
{
    struct frame frame = frame_of(packing);
    bool in_halves = packing->layout == VG_LAYOUT_SBS || packing->layout == VG_LAYOUT_TB;

    return in_halves && !packing->pixel_aspect && frame.squeeze != 1 && read_shape(&frame, frame.full_shape).squeezed;
}

void vg_squeeze_decide(struct vg_packing *packing, struct vg_extent picture)
{
    struct frame frame = frame_of(packing);
    if (packing->pixel_aspect || frame.squeeze == 1)
        return;

    struct reading reading = read_picture(&frame, picture);
    double full = frame.full_pixel, squeezed = full * frame.squeeze;
    packing->pixel_aspect = reading.squeezed ? squeezed : full;
    if (reading.open)
        packing->other_pixel_aspect = reading.squeezed ? full : squeezed;
}
