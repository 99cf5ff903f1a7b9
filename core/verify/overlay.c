#include "core/verify/overlay.h"

#include "core/util/arithmetic.h"

/* In the order of drawing, so that what matters most is on top. */
enum outcome { ABSENT, UNTESTED, UNEXPECTED, FOUND, MISSING, OUTCOMES };

static const struct pen {
    uint8_t colour[3];
    float width; /* red is the wider, for readers who cannot tell it from green */
    bool dashed;
} pens[OUTCOMES] = {
    [ABSENT] = { { 90, 160, 255 }, 1, true },        [UNTESTED] = { { 170, 170, 170 }, 1, false },
    [UNEXPECTED] = { { 255, 0, 255 }, 1.5F, false }, [FOUND] = { { 0, 255, 0 }, 1.5F, false },
    [MISSING] = { { 255, 0, 0 }, 3, false },
};

enum { DASH_PX = 5 };

static enum outcome outcome_of(const struct vg_feature *feature)
{
    if (feature->result.present)
        return feature->expected ? FOUND : UNEXPECTED;
    if (!feature->expected)
        return ABSENT;
    return feature->result.tested ? MISSING : UNTESTED;
}

static void blend(struct vg_rgb *rgb, int x, int y, const uint8_t colour[3], float cover)
{
    if (x < 0 || y < 0 || x >= rgb->width || y >= rgb->height || cover <= 0)
        return;
    uint8_t *pixel = rgb->data + 3 * ((size_t)y * rgb->width + x);
    for (int i = 0; i < 3; i++)
        pixel[i] = cover >= 1 ? colour[i] : (uint8_t)(pixel[i] + cover * (float)(colour[i] - pixel[i]));
}

/* Steps along the axis that the line follows most, and shades the pixels across it. `drawn_px` keeps dashes in step. */
static void draw_line(struct vg_rgb *rgb, struct vg_stroke a, struct vg_stroke b, const struct pen *pen, float zoom,
                      float *drawn_px)
{
    bool steep = fabsf(b.y - a.y) > fabsf(b.x - a.x);
    if (steep) {
        a = (struct vg_stroke){ .x = a.y, .y = a.x };
        b = (struct vg_stroke){ .x = b.y, .y = b.x };
    }
    if (a.x == b.x)
        return;
    float slope = (b.y - a.y) / (b.x - a.x);
    float stretch = hypotf(1, slope);
    float reach = pen->width * zoom * stretch / 2 + 0.5F;
    for (int along = (int)ceilf(fminf(a.x, b.x)), last = (int)fmaxf(a.x, b.x); along <= last; along++) {
        float distance_px = *drawn_px + fabsf(along - a.x) * stretch;
        if (pen->dashed && (int)(distance_px / (DASH_PX * zoom)) % 2)
            continue;
        float middle = a.y + (along - a.x) * slope;
        for (int across = (int)(middle - reach); across <= (int)(middle + reach); across++)
            blend(rgb, steep ? across : along, steep ? along : across, pen->colour, reach - fabsf(across - middle));
    }
    *drawn_px += fabsf(b.x - a.x) * stretch;
}

void vg_overlay_draw(struct vg_rgb *rgb, const struct vg_projection *projection)
{
    /* A large picture is looked at reduced. */
    float zoom = fmaxf(1, (float)vg_max(rgb->width, rgb->height) / 1920);
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        for (int i = 0; i < projection->features.count; i++) {
            const struct vg_feature *feature = &projection->features.items[i];
            float drawn_px = 0;
            for (int j = 1; outcome_of(feature) == outcome && j < feature->strokes.count; j++) {
                const struct vg_stroke *to = projection->strokes.items + feature->strokes.first + j;
                if (!to->starts)
                    draw_line(rgb, to[-1], *to, &pens[outcome], zoom, &drawn_px);
            }
        }
    }
}
