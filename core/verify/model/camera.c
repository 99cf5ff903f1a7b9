#include "core/verify/model/camera.h"

enum { K1, K2, P1, P2, K3, K4, K5, K6, S1, S2, S3, S4, TAU_X, TAU_Y };

/* The search for the largest radius aims at the picture's farthest corner, times a margin for the distortion terms that
 * are not radial. It gives up at 16 times that radius. */
#define CORNER_MARGIN 1.25
enum { STEPS_TO_CORNER = 128, MAX_STEPS = 16 * STEPS_TO_CORNER };

struct vg_camera vg_camera_identity(void)
{
    return (struct vg_camera){ .fx = 1, .fy = 1, .rotation = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
}

void vg_camera_set_pose(struct vg_camera *camera, struct vg_vec rvec, struct vg_vec tvec)
{
    /* Rodrigues' formula. */
    struct vg_vec k = vg_vec_normalize(rvec);
    double c = cos(vg_vec_length(rvec));
    double s = sin(vg_vec_length(rvec));

    camera->rotation[0] = vg_vec_add(vg_vec_scale(k, (1 - c) * k.x), (struct vg_vec){ c, -s * k.z, s * k.y });
    camera->rotation[1] = vg_vec_add(vg_vec_scale(k, (1 - c) * k.y), (struct vg_vec){ s * k.z, c, -s * k.x });
    camera->rotation[2] = vg_vec_add(vg_vec_scale(k, (1 - c) * k.z), (struct vg_vec){ -s * k.y, s * k.x, c });
    camera->translation = tvec;
}

struct vg_vec vg_camera_position(const struct vg_camera *camera)
{
    struct vg_vec position = vg_vec_scale(camera->rotation[0], -camera->translation.x);
    position = vg_vec_sub(position, vg_vec_scale(camera->rotation[1], camera->translation.y));
    return vg_vec_sub(position, vg_vec_scale(camera->rotation[2], camera->translation.z));
}

bool vg_camera_distorts(const struct vg_camera *camera)
{
    for (int i = 0; i < VG_DISTORTION_TERMS; i++)
        if (camera->distortion[i] != 0)
            return true;
    return false;
}

static double radial_gain(const double *d, double r2)
{
    return (1 + r2 * (d[K1] + r2 * (d[K2] + r2 * d[K3]))) / (1 + r2 * (d[K4] + r2 * (d[K5] + r2 * d[K6])));
}

/* OpenCV's tilted sensor: rotated about x and then y, with the optical axis still meeting it at the origin. */
static struct vg_vec tilt(const double *d, struct vg_vec point)
{
    double cos_x = cos(d[TAU_X]);
    double sin_x = sin(d[TAU_X]);
    double cos_y = cos(d[TAU_Y]);
    double sin_y = sin(d[TAU_Y]);

    double depth = sin_y * point.x - cos_y * sin_x * point.y + cos_y * cos_x;
    return (struct vg_vec){ cos_x * point.x / depth, (cos_y * point.y - sin_x * sin_y * point.x) / depth, 0 };
}

struct vg_vec vg_camera_project(const struct vg_camera *camera, struct vg_vec ray)
{
    const double *d = camera->distortion;
    double x = ray.x;
    double y = ray.y;
    double r2 = x * x + y * y;

    double gain = radial_gain(d, r2);
    struct vg_vec distorted = {
        .x = x * gain + 2 * d[P1] * x * y + d[P2] * (r2 + 2 * x * x) + r2 * (d[S1] + r2 * d[S2]),
        .y = y * gain + 2 * d[P2] * x * y + d[P1] * (r2 + 2 * y * y) + r2 * (d[S3] + r2 * d[S4]),
    };

    if (d[TAU_X] != 0 || d[TAU_Y] != 0)
        distorted = tilt(d, distorted);

    return (struct vg_vec){ camera->fx * distorted.x + camera->cx, camera->fy * distorted.y + camera->cy, 0 };
}

double vg_camera_max_radius(const struct vg_camera *camera, int width, int height)
{
    double corner = CORNER_MARGIN * hypot(fmax(fabs(camera->cx), fabs(width - camera->cx)) / camera->fx,
                                          fmax(fabs(camera->cy), fabs(height - camera->cy)) / camera->fy);

    double radius = 0;
    double distorted = 0;
    for (int step = 1; step <= MAX_STEPS && distorted < corner; step++) {
        double next = corner * step / STEPS_TO_CORNER;
        double next_distorted = next * radial_gain(camera->distortion, next * next);
        if (!(next_distorted > distorted))
            break;

        radius = next;
        distorted = next_distorted;
    }
    return radius;
}
