#include "tests/support/sphere.h"

#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

struct vector {
    double x, y, z;
};

static double radians(double degrees)
{
    return degrees * M_PI / 180;
}

static double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double lattice(int x, int y, int z)
{
    uint32_t hash = (uint32_t)x * 0x9E3779B1U ^ (uint32_t)y * 0x85EBCA77U ^ (uint32_t)z * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    return (double)((hash ^ hash >> 13) & 0xFFFF) / 0xFFFF - 0.5;
}

/* Value noise, from -0.5 to 0.5. */
static double noise(struct vector at, double scale)
{
    double x = at.x * scale, y = at.y * scale, z = at.z * scale, sum = 0;
    int left = (int)floor(x), top = (int)floor(y), front = (int)floor(z);

    for (int corner = 0; corner < 8; corner++) {
        int i = left + (corner & 1), j = top + (corner >> 1 & 1), k = front + (corner >> 2);
        sum += lattice(i, j, k) * (1 - fabs(x - i)) * (1 - fabs(y - j)) * (1 - fabs(z - k));
    }
    return sum;
}

/* The grey where a ray meets a sphere, or -1. `side` is -1 to see it from outside, and 1 from inside. The texture has
 * cells of about 1° and 5°, as the cameras see it. */
static int trace(double camera_x, struct vector ray, struct vector centre, double radius, int side)
{
    struct vector from = { camera_x - centre.x, -centre.y, -centre.z };
    double along = dot(from, ray), discriminant = along * along - dot(from, from) + radius * radius;
    double distance = discriminant > 0 ? side * sqrt(discriminant) - along : 0;
    if (distance <= 0)
        return -1;

    struct vector hit = { camera_x + distance * ray.x, distance * ray.y, distance * ray.z };
    double range = fabs(radius * side + sqrt(dot(centre, centre)));
    return (int)(128 + 110 * noise(hit, 55 / range) + 110 * noise(hit, 11 / range));
}

/* A picture that is turned one way shows rays that are turned the other. */
static struct vector misaligned(const struct sphere_scene *scene, struct vector ray)
{
    double roll = radians(scene->roll_deg), pitch = radians(scene->pitch_deg), yaw = radians(scene->yaw_deg);
    double x = ray.x * cos(roll) + ray.y * sin(roll), y = ray.y * cos(roll) - ray.x * sin(roll);
    double z = ray.z * cos(pitch) + y * sin(pitch);
    return (struct vector){ x * cos(yaw) - z * sin(yaw), y * cos(pitch) - ray.z * sin(pitch),
                            z * cos(yaw) + x * sin(yaw) };
}

/* `eye` is -1 for the left, and 1 for the right. */
static int grey_of(const struct sphere_scene *scene, int eye, struct vector ray)
{
    double circle_deg = eye > 0 && scene->right_circle_deg > 0 ? scene->right_circle_deg : scene->circle_deg;
    if (circle_deg > 0 && ray.z < cos(radians(circle_deg / 2)))
        return 0;
    if (-eye * ray.x > cos(radians(scene->other_lens_deg)))
        return 20;
    if (eye > 0)
        ray = misaligned(scene, ray);

    double camera_x = eye * SPHERE_BASELINE_M / 2;
    struct vector ball = { scene->ball_m[0], scene->ball_m[1], scene->ball_m[2] };
    int grey = scene->ball_radius_m > 0 ? trace(camera_x, ray, ball, scene->ball_radius_m, -1) : -1;
    return grey >= 0 ? grey : trace(camera_x, ray, (struct vector){ 0 }, scene->dome_m, 1);
}

const char *sphere_picture(const char *name, struct sphere_scene scene)
{
    const char *path = scratch("%s.pgm", name);
    int width = scene.side * scene.span_deg / 180;
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file);

    fprintf(file, "P5\n%d %d\n255\n", 2 * width, scene.side);
    for (int y = 0; y < scene.side; y++)
        for (int x = 0; x < 2 * width; x++) {
            double latitude = radians(((y + 0.5) / scene.side - 0.5) * 180);
            double longitude = radians(((x % width + 0.5) / width - 0.5) * scene.span_deg);
            struct vector ray = { cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude) };
            putc(grey_of(&scene, x < width ? -1 : 1, ray), file);
        }

    cr_assert_eq(fclose(file), 0);
    return path;
}
