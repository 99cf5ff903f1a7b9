#include "core/verify/overlay.h"

#include "core/util/arithmetic.h"

/* In the order of drawing, so that what matters most is on top. */
enum feature_outcome { ABSENT, UNTESTED, UNEXPECTED, FOUND, MISSING, OUTCOMES };

static const struct line_style {
    uint8_t colour[3];
    float width_px;
    bool dashed;
} styles[OUTCOMES] = {
    [ABSENT] = { .colour = { 90, 160, 255 }, .width_px = 1, .dashed = true },
    [UNTESTED] = { .colour = { 170, 170, 170 }, .width_px = 1 },
    [UNEXPECTED] = { .colour = { 255, 0, 255 }, .width_px = 1.5F },
    [FOUND] = { .colour = { 0, 255, 0 }, .width_px = 1.5F },
    /* Red is wider, for readers who cannot tell it from green. */
    [MISSING] = { .colour = { 255, 0, 0 }, .width_px = 3 },
};

enum {
    DASH_PX = 5,
    MAX_VIEWED_PX = 1920, /* a larger picture is viewed scaled down, so its lines are drawn wider */
};

static enum feature_outcome outcome_of(const struct vg_feature *feature)
{
    if (feature->result.present)
        return feature->expected ? FOUND : UNEXPECTED;
    if (!feature->expected)
        return ABSENT;
    return feature->result.tested ? MISSING : UNTESTED;
}

static void blend(struct vg_rgb *rgb, int x, int y, const uint8_t colour[3], float alpha)
{
    if (x < 0 || y < 0 || x >= rgb->width || y >= rgb->height || alpha <= 0)
        return;

    uint8_t *pixel = rgb->data + 3 * ((size_t)y * rgb->width + x);
    for (int i = 0; i < 3; i++)
        pixel[i] = alpha >= 1 ? colour[i] : (uint8_t)(pixel[i] + alpha * (float)(colour[i] - pixel[i]));
}

/* Draws an anti-aliased line, by stepping along its major axis and shading the pixels across it. `drawn_px` is the
 * length of the polyline so far, which keeps the dashes in phase. */
static void draw_line(struct vg_rgb *rgb, struct vg_polyline_point a, struct vg_polyline_point b,
                      const struct line_style *style, float zoom, float *drawn_px)
{
    bool steep = fabsf(b.y - a.y) > fabsf(b.x - a.x);
    if (steep) {
        a = (struct vg_polyline_point){ .x = a.y, .y = a.x };
        b = (struct vg_polyline_point){ .x = b.y, .y = b.x };
    }

    if (a.x == b.x)
        return;

    float slope = (b.y - a.y) / (b.x - a.x);
    float stretch = hypotf(1, slope);
    float half_width = style->width_px * zoom * stretch / 2 + 0.5F;

    for (int along = (int)ceilf(fminf(a.x, b.x)), last = (int)fmaxf(a.x, b.x); along <= last; along++) {
        float distance_px = *drawn_px + fabsf(along - a.x) * stretch;
        if (style->dashed && (int)(distance_px / (DASH_PX * zoom)) % 2)
            continue;
        float centre = a.y + (along - a.x) * slope;
        for (int across = (int)(centre - half_width); across <= (int)(centre + half_width); across++)
            blend(rgb, steep ? across : along, steep ? along : across, style->colour,
                  half_width - fabsf(across - centre));
    }

    *drawn_px += fabsf(b.x - a.x) * stretch;
}

void vg_overlay_draw(struct vg_rgb *rgb, const struct vg_projection *projection)
{
    float zoom = fmaxf(1, (float)vg_max(rgb->width, rgb->height) / MAX_VIEWED_PX);

    for (enum feature_outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        for (int i = 0; i < projection->features.count; i++) {
            const struct vg_feature *feature = &projection->features.items[i];
            float drawn_px = 0;
            for (int j = 1; outcome_of(feature) == outcome && j < feature->polyline.count; j++) {
                const struct vg_polyline_point *to = projection->polyline.items + feature->polyline.first + j;
                if (!to->starts)
                    draw_line(rgb, to[-1], *to, &styles[outcome], zoom, &drawn_px);
            }
        }
    }
}
