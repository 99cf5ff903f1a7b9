#include "core/correct/sphere.h"

#include <math.h>

/* A keystone is given at the corners, as an angle, which is cos a times the step in b. */
double vg_sphere_yaw_of(double keystone_percent, double width, double height)
{
    return keystone_percent / 100 * height / (sin(width / 2) * sin(height / 2));
}

/* Many small steps of yaw tan a sin b add up to this, which the opposite yaw undoes exactly. */
static struct vg_sphere_point add_keystone(struct vg_sphere_point point, double yaw)
{
    if (yaw != 0)
        point.b = 2 * atan(tan(point.b / 2) * exp(yaw * tan(point.a)));
    return point;
}

static struct vg_sphere_point add_roll(struct vg_sphere_point point, double roll)
{
    if (roll == 0)
        return point;

    double x = sin(point.a), y = cos(point.a) * sin(point.b), z = cos(point.a) * cos(point.b);
    return (struct vg_sphere_point){ asin(x * cos(roll) - y * sin(roll)), atan2(x * sin(roll) + y * cos(roll), z) };
}

struct vg_sphere_point vg_sphere_move(const struct vg_sphere_rotation *rotation, struct vg_sphere_point point)
{
    point.b += rotation->pitch;
    point = add_roll(add_keystone(point, rotation->keystone_yaw), rotation->roll);
    point.a += rotation->shift_yaw * cos(point.b);
    return point;
}

struct vg_sphere_point vg_sphere_origin(const struct vg_sphere_rotation *rotation, struct vg_sphere_point point)
{
    point.a -= rotation->shift_yaw * cos(point.b);
    point = add_keystone(add_roll(point, -rotation->roll), -rotation->keystone_yaw);
    point.b -= rotation->pitch;
    return point;
}
