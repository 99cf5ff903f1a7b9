/* Rotations of a remapped VR180 eye (core/media/stereo/remap.h). A point at the angle a to the side, in the row at the
 * angle b, has the direction (sin a, cos a sin b, cos a cos b). All angles are in radians. */
#pragma once

struct vg_sphere_point {
    double a, b;
};

/* They apply in this order. A plan has a small yaw in two parts, as keystone and as shift. */
struct vg_sphere_rotation {
    double pitch;        /* adds itself to b */
    double keystone_yaw; /* adds yaw tan a sin b to b */
    double roll;         /* clockwise */
    double shift_yaw;    /* adds yaw cos b to a */
};

/* The yaw that gives that keystone, in an eye of that size. */
double vg_sphere_yaw_of(double keystone_percent, double width, double height);

/* Where the rotation puts a point, and the inverse. */
struct vg_sphere_point vg_sphere_move(const struct vg_sphere_rotation *rotation, struct vg_sphere_point point);
struct vg_sphere_point vg_sphere_origin(const struct vg_sphere_rotation *rotation, struct vg_sphere_point point);
