#include "core/verify/model/trace.h"

enum { PIECE_PX = 12, MAX_PIECES = 1024 };

struct vg_trace vg_trace_new(const struct vg_camera *camera, int width, int height)
{
    return (struct vg_trace){ .camera = camera,
                              .width = width,
                              .height = height,
                              .reach = vg_camera_reach(camera, width, height),
                              .distorts = vg_camera_distorts(camera) };
}

void vg_trace_free(struct vg_trace *trace)
{
    free(trace->pieces.items);
}

/* The part of a segment that is left, from 0 to 1. */
struct span {
    double from, to;
};

/* Keeps the part where a quantity that changes steadily along the segment is not negative. */
static void keep(struct span *span, double at_start, double at_end)
{
    if (at_start < 0 && at_end < 0)
        span->to = -1;
    else if (at_start < 0)
        span->from = fmax(span->from, at_start / (at_start - at_end));
    else if (at_end < 0)
        span->to = fmin(span->to, at_start / (at_start - at_end));
}

static bool add_piece(struct vg_trace *trace, struct vg_vec from, struct vg_vec to)
{
    if (trace->distorts && fmax(hypot(from.x, from.y), hypot(to.x, to.y)) > trace->reach)
        return true;
    struct vg_vec a = vg_camera_pixel(trace->camera, from);
    struct vg_vec b = vg_camera_pixel(trace->camera, to);
    double right = trace->width - 1 - VG_EDGE_MARGIN;
    double bottom = trace->height - 1 - VG_EDGE_MARGIN;
    struct span span = { 0, 1 };
    keep(&span, a.x - VG_EDGE_MARGIN, b.x - VG_EDGE_MARGIN);
    keep(&span, a.y - VG_EDGE_MARGIN, b.y - VG_EDGE_MARGIN);
    keep(&span, right - a.x, right - b.x);
    keep(&span, bottom - a.y, bottom - b.y);

    struct vg_piece piece = { .pixels = { vg_vec_mix(a, b, span.from), vg_vec_mix(a, b, span.to) },
                              .rays = { vg_vec_mix(from, to, span.from), vg_vec_mix(from, to, span.to) } };
    piece.length_px = vg_vec_length(vg_vec_sub(piece.pixels[1], piece.pixels[0]));
    /* A lens whose terms are absurd can throw a point so far that the cut has no precision left, or is no number. */
    if (span.from >= span.to || !(piece.length_px > 0) || !(vg_vec_length(a) + vg_vec_length(b) < 1e12))
        return true;
    trace->length_px += piece.length_px;
    return vg_list_add(&trace->pieces, piece);
}

static bool add_segment(struct vg_trace *trace, struct vg_vec a, struct vg_vec b)
{
    /* The four sides of a pyramid, which also leave out all that is behind the camera. */
    struct span span = { 0, 1 };
    for (int sign = -1; sign <= 1; sign += 2) {
        keep(&span, trace->reach * a.z + sign * a.x, trace->reach * b.z + sign * b.x);
        keep(&span, trace->reach * a.z + sign * a.y, trace->reach * b.z + sign * b.y);
    }
    struct vg_vec start = vg_vec_mix(a, b, span.from);
    struct vg_vec end = vg_vec_mix(a, b, span.to);
    if (span.from >= span.to || start.z < 1e-30 || end.z < 1e-30)
        return true;

    struct vg_vec from = vg_ray_of(start);
    struct vg_vec to = vg_ray_of(end);
    double length_px = hypot((to.x - from.x) * trace->camera->fx, (to.y - from.y) * trace->camera->fy);
    int count = trace->distorts ? (int)fmin(length_px / PIECE_PX + 1, MAX_PIECES) : 1;
    for (int i = 0; i < count; i++)
        if (!add_piece(trace, vg_vec_mix(from, to, (double)i / count), vg_vec_mix(from, to, (i + 1.0) / count)))
            return false;
    return true;
}

bool vg_trace_path(struct vg_trace *trace, const struct vg_vec *path, int count)
{
    trace->pieces.count = 0;
    trace->length_px = 0;
    for (int i = 1; i < count; i++)
        if (!add_segment(trace, path[i - 1], path[i]))
            return false;
    return true;
}

struct vg_edge_point vg_trace_point(const struct vg_trace *trace, struct vg_trace_cursor *cursor, double distance_px,
                                    struct vg_vec *ray)
{
    const struct vg_piece *piece = trace->pieces.items + cursor->piece;
    for (; cursor->piece + 1 < trace->pieces.count && distance_px > cursor->start_px + piece->length_px; piece++) {
        cursor->start_px += piece->length_px;
        cursor->piece++;
    }
    double t = (distance_px - cursor->start_px) / piece->length_px;
    struct vg_vec pixel = vg_vec_mix(piece->pixels[0], piece->pixels[1], t);
    struct vg_vec along = vg_vec_scale(vg_vec_sub(piece->pixels[1], piece->pixels[0]), 1 / piece->length_px);
    *ray = vg_vec_mix(piece->rays[0], piece->rays[1], t);
    return (struct vg_edge_point){ (float)pixel.x, (float)pixel.y, (float)along.x, (float)along.y };
}
