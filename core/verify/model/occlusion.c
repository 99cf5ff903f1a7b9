#include "core/verify/model/occlusion.h"

#include "core/util/arithmetic.h"

#include <stddef.h>

/* A line drawn on a face is off its plane by the file's rounding. This share of the depth is about 0.2 px. */
#define DEPTH_TOLERANCE 2e-4

struct target {
    struct vg_vec ray;
    int index;
    int face, notches; /* how many of that face's reversed triangles cover it */
};

/* Targets between two heights, from left to right. */
struct band {
    double top, bottom;
    struct target *targets;
    int count;
};

struct field {
    struct band *bands; /* from top to bottom */
    int band_count;
    bool *hidden;
};

/* A ray (x, y, 1) meets the triangle where its product with each of `sides` is at least 0. That holds even when a
 * corner is behind the camera, so nothing need be clipped. */
struct triangle {
    struct vg_vec sides[3];
    struct vg_vec normal; /* of length 1, pointing away from the camera */
    double distance;      /* from the camera to its plane */
    double left, right, top, bottom;
    int face;
    bool reversed;
};

static int compare_y(const void *left, const void *right)
{
    double difference = ((const struct target *)left)->ray.y - ((const struct target *)right)->ray.y;
    return (difference > 0) - (difference < 0);
}

static int compare_x(const void *left, const void *right)
{
    double difference = ((const struct target *)left)->ray.x - ((const struct target *)right)->ray.x;
    return (difference > 0) - (difference < 0);
}

/* In an array sorted by the double at `key`, the first item where that is at least `value`. */
static int first_from(double value, const double *key, size_t item_size, int count)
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

static bool covers(const struct triangle *triangle, struct vg_vec ray)
{
    return ray_dot(ray, triangle->normal) - triangle->distance * ray.z > DEPTH_TOLERANCE &&
           ray_dot(ray, triangle->sides[0]) >= 0 && ray_dot(ray, triangle->sides[1]) >= 0 &&
           ray_dot(ray, triangle->sides[2]) >= 0;
}

static void sweep_band(const struct band *band, const struct triangle *triangle, bool *hidden)
{
    double left = triangle->left;
    double right = triangle->right;
    for (int i = 0; i < 3; i++) {
        struct vg_vec side = triangle->sides[i];
        double most = side.z + side.y * (side.y > 0 ? band->bottom : band->top);
        if (side.x > 0)
            left = fmax(left, -most / side.x);
        else if (side.x < 0)
            right = fmin(right, -most / side.x);
    }
    /* Rounding must not open a crack between two triangles. */
    left -= 1e-9;
    right += 1e-9;
    for (int i = first_from(left, &band->targets->ray.x, sizeof(struct target), band->count);
         i < band->count && band->targets[i].ray.x <= right; i++) {
        struct target *target = &band->targets[i];
        if (!covers(triangle, target->ray))
            continue;
        if (target->face != triangle->face)
            target->notches = 0;
        target->face = triangle->face;
        target->notches += triangle->reversed ? 1 : -1;
        if (target->notches < 0)
            hidden[target->index] = true;
    }
}

static void sweep(const struct field *field, const struct vg_vec corners[3], int face, bool reversed)
{
    struct vg_vec normal = vg_vec_cross(vg_vec_sub(corners[1], corners[0]), vg_vec_sub(corners[2], corners[0]));
    double volume = vg_vec_dot(normal, corners[0]);
    int ahead = (corners[0].z > 0) + (corners[1].z > 0) + (corners[2].z > 0);
    if (volume == 0 || ahead == 0)
        return;

    double sign = copysign(1, volume);
    double bound = ahead == 3 ? INFINITY : -INFINITY;
    struct triangle triangle = { .left = bound, .right = -bound, .top = bound, .bottom = -bound };
    triangle.face = face;
    triangle.reversed = reversed;
    triangle.normal = vg_vec_scale(vg_vec_unit(normal), sign);
    triangle.distance = vg_vec_dot(triangle.normal, corners[0]);
    for (int i = 0; i < 3; i++) {
        triangle.sides[i] = vg_vec_scale(vg_vec_cross(corners[i], corners[(i + 1) % 3]), sign);
        if (ahead < 3)
            continue;
        struct vg_vec ray = vg_ray_of(corners[i]);
        triangle.left = fmin(triangle.left, ray.x);
        triangle.right = fmax(triangle.right, ray.x);
        triangle.top = fmin(triangle.top, ray.y);
        triangle.bottom = fmax(triangle.bottom, ray.y);
    }
    for (int i = first_from(triangle.top, &field->bands->bottom, sizeof(struct band), field->band_count);
         i < field->band_count && field->bands[i].top <= triangle.bottom; i++)
        sweep_band(&field->bands[i], &triangle, field->hidden);
}

/* A face is a fan of triangles. Where it is concave some are reversed, and each takes back what another covers: so
 * those go first. */
static void sweep_face(const struct field *field, const struct vg_model *model, const struct vg_vec *seen, int index)
{
    struct vg_face face = model->faces.items[index];
    const int *corners = model->corners.items + face.first;
    const struct vg_vec *vertices = model->vertices.items;
    struct vg_vec normal = vg_face_normal(model, face);
    for (int reversed = 1; reversed >= 0; reversed--) {
        for (int i = 2; i < face.count; i++) {
            struct vg_vec turn = vg_vec_cross(vg_vec_sub(vertices[corners[i - 1]], vertices[corners[0]]),
                                              vg_vec_sub(vertices[corners[i]], vertices[corners[0]]));
            if ((vg_vec_dot(turn, normal) < 0) == reversed)
                sweep(field, (struct vg_vec[]){ seen[corners[0]], seen[corners[i - 1]], seen[corners[i]] }, index,
                      reversed);
        }
    }
}

enum vg_status vg_find_hidden(const struct vg_model *model, const struct vg_vec *seen, const struct vg_vec *rays,
                              int count, bool *hidden, struct vg_error *error)
{
    if (count <= 0 || model->faces.count == 0)
        return VG_OK;
    int band_size = 2 * (int)sqrt(count);
    struct field field = { .band_count = (count + band_size - 1) / band_size };
    field.hidden = hidden;
    field.bands = calloc(field.band_count, sizeof *field.bands);
    struct target *targets = calloc(count, sizeof *targets);
    bool ok = field.bands && targets;
    if (ok) {
        for (int i = 0; i < count; i++)
            targets[i] = (struct target){ .ray = rays[i], .index = i };
        qsort(targets, count, sizeof *targets, compare_y);
        for (int i = 0; i < field.band_count; i++) {
            struct target *first = targets + i * band_size;
            int size = vg_min(band_size, count - i * band_size);
            field.bands[i] = (struct band){ first->ray.y, first[size - 1].ray.y, first, size };
            qsort(first, size, sizeof *first, compare_x);
        }
        for (int i = 0; i < model->faces.count; i++)
            sweep_face(&field, model, seen, i);
    }
    free(targets);
    free(field.bands);
    return ok ? VG_OK : vg_fail_memory(error);
}
