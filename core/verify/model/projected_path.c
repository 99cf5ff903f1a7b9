#include "core/verify/model/projected_path.h"

/* Distortion bends a straight edge, so it is divided into segments of about this length, up to a limit. */
enum { SEGMENT_PX = 12, MAX_SUBDIVISIONS = 1024 };

/* Absurd distortion terms can throw a point so far that clipping has no precision left. */
#define MAX_COORDINATE_PX 1e12

struct vg_projected_path vg_projected_path_new(const struct vg_camera *camera, int width, int height)
{
    return (struct vg_projected_path){
        .camera = camera,
        .width = width,
        .height = height,
        .max_radius = vg_camera_max_radius(camera, width, height),
        .distorts = vg_camera_distorts(camera),
    };
}

/* The part of a segment that remains after clipping, as parameters from 0 to 1. */
struct clip_interval {
    double from, to;
};

/* One step of Liang-Barsky clipping: keeps the part where a signed distance, linear along the segment, is >= 0. */
static void clip(struct clip_interval *interval, double at_start, double at_end)
{
    if (at_start < 0 && at_end < 0)
        interval->to = -1;
    else if (at_start < 0)
        interval->from = fmax(interval->from, at_start / (at_start - at_end));
    else if (at_end < 0)
        interval->to = fmin(interval->to, at_start / (at_start - at_end));
}

/* Projects the segment between two rays, and adds what lies inside the picture's margin. */
static bool add_segment(struct vg_projected_path *path, struct vg_vec from, struct vg_vec to)
{
    if (path->distorts && fmax(hypot(from.x, from.y), hypot(to.x, to.y)) > path->max_radius)
        return true;

    struct vg_vec a = vg_camera_project(path->camera, from);
    struct vg_vec b = vg_camera_project(path->camera, to);
    double right = path->width - 1 - VG_EDGE_MARGIN;
    double bottom = path->height - 1 - VG_EDGE_MARGIN;

    struct clip_interval interval = { 0, 1 };
    clip(&interval, a.x - VG_EDGE_MARGIN, b.x - VG_EDGE_MARGIN);
    clip(&interval, a.y - VG_EDGE_MARGIN, b.y - VG_EDGE_MARGIN);
    clip(&interval, right - a.x, right - b.x);
    clip(&interval, bottom - a.y, bottom - b.y);

    struct vg_path_segment segment = {
        .pixels = { vg_vec_lerp(a, b, interval.from), vg_vec_lerp(a, b, interval.to) },
        .rays = { vg_vec_lerp(from, to, interval.from), vg_vec_lerp(from, to, interval.to) },
    };
    segment.length_px = vg_vec_length(vg_vec_sub(segment.pixels[1], segment.pixels[0]));

    /* The negations also reject NaN. */
    if (interval.from >= interval.to || !(segment.length_px > 0) ||
        !(vg_vec_length(a) + vg_vec_length(b) < MAX_COORDINATE_PX))
        return true;

    path->length_px += segment.length_px;
    return vg_list_add(&path->segments, segment);
}

static bool add_edge(struct vg_projected_path *path, struct vg_vec a, struct vg_vec b)
{
    /* Clip to the four sides of the viewing frustum, which also removes all that is behind the camera. */
    struct clip_interval interval = { 0, 1 };
    for (int sign = -1; sign <= 1; sign += 2) {
        clip(&interval, path->max_radius * a.z + sign * a.x, path->max_radius * b.z + sign * b.x);
        clip(&interval, path->max_radius * a.z + sign * a.y, path->max_radius * b.z + sign * b.y);
    }

    struct vg_vec start = vg_vec_lerp(a, b, interval.from);
    struct vg_vec end = vg_vec_lerp(a, b, interval.to);
    if (interval.from >= interval.to || start.z < VG_MIN_DEPTH || end.z < VG_MIN_DEPTH)
        return true;

    struct vg_vec from = vg_ray_to(start);
    struct vg_vec to = vg_ray_to(end);
    double length_px = hypot((to.x - from.x) * path->camera->fx, (to.y - from.y) * path->camera->fy);
    int count = path->distorts ? (int)fmin(length_px / SEGMENT_PX + 1, MAX_SUBDIVISIONS) : 1;

    for (int i = 0; i < count; i++)
        if (!add_segment(path, vg_vec_lerp(from, to, (double)i / count), vg_vec_lerp(from, to, (i + 1.0) / count)))
            return false;
    return true;
}

bool vg_project_path(struct vg_projected_path *path, const struct vg_vec *points, int count)
{
    path->segments.count = 0;
    path->length_px = 0;

    for (int i = 1; i < count; i++)
        if (!add_edge(path, points[i - 1], points[i]))
            return false;
    return true;
}

struct vg_edge_point vg_path_point_at(const struct vg_projected_path *path, struct vg_path_cursor *cursor,
                                      double distance_px, struct vg_vec *ray)
{
    const struct vg_path_segment *segment = path->segments.items + cursor->segment;
    for (; cursor->segment + 1 < path->segments.count && distance_px > cursor->start_px + segment->length_px;
         segment++) {
        cursor->start_px += segment->length_px;
        cursor->segment++;
    }

    double t = (distance_px - cursor->start_px) / segment->length_px;
    struct vg_vec pixel = vg_vec_lerp(segment->pixels[0], segment->pixels[1], t);
    struct vg_vec along = vg_vec_scale(vg_vec_sub(segment->pixels[1], segment->pixels[0]), 1 / segment->length_px);
    *ray = vg_vec_lerp(segment->rays[0], segment->rays[1], t);
    return (struct vg_edge_point){ (float)pixel.x, (float)pixel.y, (float)along.x, (float)along.y };
}
