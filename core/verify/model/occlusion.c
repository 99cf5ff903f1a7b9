#include "core/verify/model/occlusion.h"

#include "core/util/arithmetic.h"

#include <stddef.h>

/* A line drawn on a face is off its plane by the file's rounding. This share of the depth is about 0.2 px. */
#define DEPTH_TOLERANCE 2e-4
/* Widens each triangle's span, so that rounding cannot open a crack between two of them. */
#define SPAN_MARGIN 1e-9

/* A point whose visibility is being tested. */
struct query_point {
    struct vg_vec ray;
    int index;
    int face;    /* the latest face with a triangle that covers it */
    int winding; /* that face's winding number so far: the triangles that cover it, less the reversed ones */
};

/* The points between two heights, from left to right. */
struct query_band {
    double top, bottom;
    struct query_point *queries;
    int count;
};

struct query_grid {
    struct query_band *bands; /* from top to bottom */
    int band_count;
    bool *hidden;
};

/* Homogeneous edge functions: a ray (x, y, 1) meets the triangle when its dot product with each of `sides` is at least
 * 0. That holds even when a corner is behind the camera, so no clipping is needed. */
struct occluder {
    struct vg_vec sides[3];
    struct vg_vec normal;            /* of length 1, pointing away from the camera */
    double distance;                 /* from the camera to its plane */
    double left, right, top, bottom; /* the bounding box of its rays; infinite if a corner is behind the camera */
    int face;
    bool reversed;
};

static int compare_y(const void *left, const void *right)
{
    return vg_compare_coordinates(((const struct query_point *)left)->ray.y,
                                  ((const struct query_point *)right)->ray.y);
}

static int compare_x(const void *left, const void *right)
{
    return vg_compare_coordinates(((const struct query_point *)left)->ray.x,
                                  ((const struct query_point *)right)->ray.x);
}

/* Binary search in an array of structs, sorted by the double at `key`. Returns the first index whose key >= `value`. */
static int lower_bound(double value, const double *key, size_t item_size, int count)
{
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (*(const double *)((const char *)key + middle * item_size) < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static double ray_dot(struct vg_vec ray, struct vg_vec plane)
{
    return ray.x * plane.x + ray.y * plane.y + plane.z;
}

static bool covers(const struct occluder *triangle, struct vg_vec ray)
{
    return ray_dot(ray, triangle->normal) - triangle->distance * ray.z > DEPTH_TOLERANCE &&
           ray_dot(ray, triangle->sides[0]) >= 0 && ray_dot(ray, triangle->sides[1]) >= 0 &&
           ray_dot(ray, triangle->sides[2]) >= 0;
}

static void sweep_band(const struct query_band *band, const struct occluder *triangle, bool *hidden)
{
    /* Narrow the triangle's horizontal span to what its edge functions allow within the band. */
    double left = triangle->left;
    double right = triangle->right;
    for (int i = 0; i < 3; i++) {
        struct vg_vec side = triangle->sides[i];
        double max_offset = side.z + side.y * (side.y > 0 ? band->bottom : band->top);
        if (side.x > 0)
            left = fmax(left, -max_offset / side.x);
        else if (side.x < 0)
            right = fmin(right, -max_offset / side.x);
    }

    for (int i = lower_bound(left - SPAN_MARGIN, &band->queries->ray.x, sizeof(struct query_point), band->count);
         i < band->count && band->queries[i].ray.x <= right + SPAN_MARGIN; i++) {
        struct query_point *query = &band->queries[i];
        if (!covers(triangle, query->ray))
            continue;
        if (query->face != triangle->face)
            query->winding = 0;
        query->face = triangle->face;

        query->winding += triangle->reversed ? -1 : 1;
        if (query->winding > 0)
            hidden[query->index] = true;
    }
}

static void sweep_triangle(const struct query_grid *grid, const struct vg_vec corners[3], int face, bool reversed)
{
    struct vg_vec normal = vg_vec_cross(vg_vec_sub(corners[1], corners[0]), vg_vec_sub(corners[2], corners[0]));
    double volume = vg_vec_dot(normal, corners[0]);
    int corners_in_front = (corners[0].z > 0) + (corners[1].z > 0) + (corners[2].z > 0);
    if (volume == 0 || corners_in_front == 0)
        return;

    double sign = copysign(1, volume);
    double bound = corners_in_front == 3 ? INFINITY : -INFINITY;
    struct occluder triangle = {
        .normal = vg_vec_scale(vg_vec_normalize(normal), sign),
        .left = bound,
        .right = -bound,
        .top = bound,
        .bottom = -bound,
        .face = face,
        .reversed = reversed,
    };
    triangle.distance = vg_vec_dot(triangle.normal, corners[0]);

    for (int i = 0; i < 3; i++) {
        triangle.sides[i] = vg_vec_scale(vg_vec_cross(corners[i], corners[(i + 1) % 3]), sign);
        if (corners_in_front < 3)
            continue;
        struct vg_vec ray = vg_ray_to(corners[i]);
        triangle.left = fmin(triangle.left, ray.x);
        triangle.right = fmax(triangle.right, ray.x);
        triangle.top = fmin(triangle.top, ray.y);
        triangle.bottom = fmax(triangle.bottom, ray.y);
    }

    for (int i = lower_bound(triangle.top, &grid->bands->bottom, sizeof(struct query_band), grid->band_count);
         i < grid->band_count && grid->bands[i].top <= triangle.bottom; i++)
        sweep_band(&grid->bands[i], &triangle, grid->hidden);
}

/* A face is a fan of triangles. If it is concave, some are reversed and cancel what others cover. Those go first, so
 * that a positive winding number is final. */
static void sweep_face(const struct query_grid *grid, const struct vg_model *model, const struct vg_vec *camera_points,
                       int index)
{
    struct vg_face face = model->faces.items[index];
    const int *corners = model->corners.items + face.first;
    const struct vg_vec *vertices = model->vertices.items;
    struct vg_vec normal = vg_face_normal(model, face);

    for (int reversed = 1; reversed >= 0; reversed--) {
        for (int i = 2; i < face.count; i++) {
            struct vg_vec triangle_normal = vg_vec_cross(vg_vec_sub(vertices[corners[i - 1]], vertices[corners[0]]),
                                                         vg_vec_sub(vertices[corners[i]], vertices[corners[0]]));
            if ((vg_vec_dot(triangle_normal, normal) < 0) == reversed)
                sweep_triangle(grid,
                               (struct vg_vec[]){ camera_points[corners[0]], camera_points[corners[i - 1]],
                                                  camera_points[corners[i]] },
                               index, reversed);
        }
    }
}

enum vg_status vg_find_hidden(const struct vg_model *model, const struct vg_vec *camera_points,
                              const struct vg_vec *rays, int count, bool *hidden, struct vg_error *error)
{
    if (count <= 0 || model->faces.count == 0)
        return VG_OK;

    int band_size = 2 * (int)sqrt(count);
    int band_count = (count + band_size - 1) / band_size;
    struct query_grid grid = { .bands = calloc(band_count, sizeof *grid.bands), .band_count = band_count };
    grid.hidden = hidden;
    struct query_point *queries = calloc(count, sizeof *queries);

    bool ok = grid.bands && queries;
    if (ok) {
        for (int i = 0; i < count; i++)
            queries[i] = (struct query_point){ .ray = rays[i], .index = i };
        qsort(queries, count, sizeof *queries, compare_y);

        for (int i = 0; i < grid.band_count; i++) {
            struct query_point *first = queries + i * band_size;
            int size = vg_min(band_size, count - i * band_size);
            grid.bands[i] = (struct query_band){ first->ray.y, first[size - 1].ray.y, first, size };
            qsort(first, size, sizeof *first, compare_x);
        }

        for (int i = 0; i < model->faces.count; i++)
            sweep_face(&grid, model, camera_points, i);
    }

    free(queries);
    free(grid.bands);
    return ok ? VG_OK : vg_fail_memory(error);
}
