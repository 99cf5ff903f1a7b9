#include "tests/support/scene.h"

#include "core/image/resize.h"
#include "core/util/arithmetic.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool succeeded)
{
    if (!succeeded)
        abort();
}

/* A hash of the arguments, from -1 to 1. */
static float lattice(unsigned seed, int x, int y)
{
    uint32_t hash = seed * 0x9e3779b1U + (uint32_t)x * 0x85ebca6bU + (uint32_t)y * 0xc2b2ae35U;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 12) * 0x297a2d39U;
    return (float)(hash >> 16) / 32768 - 1;
}

/* Value noise: cells of random grey, blended over `blend` of their size. 1 is smooth, and less gives edges and
 * corners. */
static float noise(unsigned seed, float x, float y, float blend)
{
    int column = (int)(x + 4096), row = (int)(y + 4096);
    float across = (x - (float)(column - 4096)) / blend, down = (y - (float)(row - 4096)) / blend;
    across = across < 1 ? across : 1;
    down = down < 1 ? down : 1;
    return (1 - down) * ((1 - across) * lattice(seed, column, row) + across * lattice(seed, column + 1, row)) +
           down * ((1 - across) * lattice(seed, column, row + 1) + across * lattice(seed, column + 1, row + 1));
}

/* What an eye sees at a point: which layer (0 is the backdrop), and where on it, in pixels. */
struct hit {
    int layer;
    double x, y, disparity_percent;
};

static struct hit trace(const struct scene *scene, int frame, int eye, double x, double y)
{
    double px_per_percent = eye == VG_RIGHT ? scene->width / 100.0 : 0;
    for (int layer = SCENE_BOXES; layer > 0; layer--) {
        const struct scene_box *box = &scene->boxes[layer - 1];
        double u = x - px_per_percent * box->disparity_percent - (box->x + frame * box->x_per_frame) * scene->width;
        double v = y - (box->y + frame * box->y_per_frame) * scene->height;
        if (u >= 0 && u < box->width * scene->width && v >= 0 && v < box->height * scene->height)
            return (struct hit){ layer, u, v, box->disparity_percent };
    }
    return (struct hit){ 0, x - px_per_percent * scene->backdrop_percent, y, scene->backdrop_percent };
}

static void shade(const struct scene *scene, struct hit hit, const struct vg_picture *picture, int x, int y)
{
    unsigned seed = scene->seed * 64 + (unsigned)hit.layer * 8;
    float fine = (float)vg_max(scene->width / 200, 3), u = (float)hit.x / fine, v = (float)hit.y / fine;
    float coarse = noise(seed, (0.96F * u + 0.28F * v) / 4.3F, (0.96F * v - 0.28F * u) / 4.3F, 0.15F);
    vg_row(&picture->y, y)[x] =
        (uint8_t)(126.5F + 20 * lattice(seed, 0, 0) + 50 * coarse + 28 * noise(seed + 1, u, v, 1));
    if (x % 2 == 0 && y % 2 == 0) {
        vg_row(&picture->cb, y / 2)[x / 2] = (uint8_t)(128.5F + 22 * lattice(seed + 2, 0, 0) + 5 * coarse);
        vg_row(&picture->cr, y / 2)[x / 2] = (uint8_t)(128.5F + 22 * lattice(seed + 3, 0, 0) - 5 * coarse);
    }
}

void scene_draw(const struct scene *scene, int frame, int eye, struct vg_picture *picture)
{
    struct vg_error error;
    require(!vg_picture_alloc(picture, scene->width, scene->height, &error));

    /* Each pixel of the right eye is traced back through the rig's misalignment. */
    struct vg_rig rig = eye == VG_RIGHT ? scene->rig : (struct vg_rig){ 0 };
    double zoom = 1 + rig.zoom_percent / 100, angle = rig.rotation_deg * M_PI / 180;
    double cosine = cos(angle) / zoom, sine = sin(angle) / zoom;
    double centre_x = scene->width / 2.0, centre_y = scene->height / 2.0;
    for (int y = 0; y < scene->height; y++)
        for (int x = 0; x < scene->width; x++) {
            double u = x + 0.5 - centre_x, v = y + 0.5 - centre_y - rig.vertical_percent * scene->height / 100.0;
            shade(scene, trace(scene, frame, eye, centre_x + cosine * u + sine * v, centre_y + cosine * v - sine * u),
                  picture, x, y);
        }
}

double scene_disparity(const struct scene *scene, int frame, double x, double y)
{
    double aligned_percent = trace(scene, frame, VG_LEFT, x * scene->width, y * scene->height).disparity_percent;
    double zoom = 1 + scene->rig.zoom_percent / 100, angle = scene->rig.rotation_deg * M_PI / 180;
    double u = x - 0.5 + aligned_percent / 100, v = (y - 0.5) * scene->height / scene->width;
    return 100 * (zoom * (cos(angle) * u - sin(angle) * v) - (x - 0.5));
}

static void draw_eyes(const struct scene *scene, int frame, struct vg_eye eyes[VG_EYES])
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        scene_draw(scene, frame, eye, &eyes[eye].picture);
        eyes[eye].detail = eyes[eye].picture.y;
        eyes[eye].active = (struct vg_rect){ 0, 0, scene->width, scene->height };
    }
}

void scene_frame_open(struct scene_frame *result, const struct scene *scene, int frame)
{
    struct vg_error error;
    int width, height;
    *result = (struct scene_frame){ .frame = { .format = { scene->width, scene->height, .pixel_aspect = 1 },
                                               .eyes = result->eyes } };
    draw_eyes(scene, frame, result->eyes);
    vg_small_size(&result->frame.format, &width, &height);
    for (int eye = 0; eye < VG_EYES; eye++)
        require(!vg_picture_alloc(&result->frame.small[eye], width, height, &error));

    require(!vg_map_alloc(&result->depth.map, width, height, &error));
    require(!vg_plane_alloc(&result->depth.support, width, height, &error));
    scene_frame_refresh(result);
}

void scene_frame_refresh(struct scene_frame *result)
{
    struct vg_error error;
    for (int eye = 0; eye < VG_EYES; eye++)
        require(!vg_picture_resize(&result->eyes[eye].picture, &result->frame.small[eye], &error));
}

void scene_frame_close(struct scene_frame *result)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        vg_picture_free(&result->eyes[eye].picture);
        vg_picture_free(&result->frame.small[eye]);
    }
    vg_map_free(&result->depth.map);
    vg_plane_free(&result->depth.support);
}

struct scene_source {
    struct vg_source source;
    struct scene scene;
    int next, end;
};

struct scene_pair {
    struct vg_pair pair;
    const struct scene *scene;
};

static enum vg_status unpack_pair(struct vg_pair *pair, struct vg_error *error)
{
    (void)error;
    draw_eyes(((struct scene_pair *)pair)->scene, (int)pair->moment.source_frame, pair->eyes);
    return VG_OK;
}

static void release_pair(struct vg_pair *pair)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_picture_free(&pair->eyes[eye].picture);
    free(pair);
}

static enum vg_status read_pair(struct vg_source *source, struct vg_pair **pair, struct vg_error *error)
{
    struct scene_source *self = (struct scene_source *)source;
    *pair = NULL;
    if (self->next == self->end)
        return VG_OK;

    struct scene_pair *result = malloc(sizeof *result);
    if (!result)
        return vg_fail_memory(error);

    int frame = self->next++;
    struct vg_moment moment = { .source_frame = frame, .time_s = frame / 25.0, .timecode = { frame, 25, 1, 0 } };
    *result = (struct scene_pair){ { .moment = moment, .unpack = unpack_pair, .release = release_pair }, &self->scene };
    *pair = &result->pair;
    return VG_OK;
}

static void close_source(struct vg_source *source)
{
    free(source);
}

struct vg_source *scene_source(const struct scene *scene, int first, int count)
{
    struct scene_source *self = malloc(sizeof *self);
    require(self);
    *self = (struct scene_source){
        { { scene->width, scene->height, .pixel_aspect = 1 }, .read = read_pair, .close = close_source },
        *scene,
        first,
        first + count
    };
    return &self->source;
}

static void write_planes(const struct vg_plane *left, const struct vg_plane *right, int eye, FILE *file)
{
    for (int y = 0; y < left->height; y++) {
        if (eye != VG_RIGHT)
            fwrite(vg_row(left, y), 1, left->width, file);
        if (eye != VG_LEFT)
            fwrite(vg_row(right, y), 1, right->width, file);
    }
}

const char *scene_write_y4m(const struct scene *scene, int eye, int count, const char *path)
{
    FILE *file = fopen(path, "we");
    require(file);
    fprintf(file, "YUV4MPEG2 W%d H%d F25:1 Ip A1:1 C420mpeg2\n", scene->width * (eye == VG_EYES ? 2 : 1),
            scene->height);
    for (int frame = 0; frame < count; frame++) {
        struct vg_picture left, right;
        scene_draw(scene, frame, VG_LEFT, &left);
        scene_draw(scene, frame, VG_RIGHT, &right);
        fputs("FRAME\n", file);
        write_planes(&left.y, &right.y, eye, file);
        write_planes(&left.cb, &right.cb, eye, file);
        write_planes(&left.cr, &right.cr, eye, file);
        vg_picture_free(&left);
        vg_picture_free(&right);
    }

    require(fclose(file) == 0);
    return path;
}

const char *scene_write_clip(const struct scene *scene, int count, const char *path)
{
    ffmpeg("-i", scene_write_y4m(scene, VG_EYES, count, scratch(".scene.y4m")), "-c:v", "libx264", "-preset",
           "veryfast", "-crf", "16", path);
    return path;
}
