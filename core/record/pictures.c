/* The block is a header, the map, and a JPEG of each eye.
 *
 * The map is rounded to a quantum. Each value less the one before it is then folded to unsigned, so that small
 * differences have a zero high byte, and the low bytes and high bytes are compressed by Zstandard one after the other.
 * The JPEGs hold our video-range planes as they are. */
#include "core/record/pictures.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>
#include <zstd.h>

struct header {
    uint16_t width, height;
    uint32_t quantum_steps;
    uint32_t map_size, eye_sizes[VG_EYES];
};

enum { MAX_PIXELS = 1 << 20, BUDGET_BYTES = 96000 };

/* The first serves real footage: it keeps disparity to 0.01 %. The others hold pure noise to the budget. */
static const struct grade {
    int quantum_steps, jpeg_quality;
} grades[] = { { 10, 78 }, { 20, 45 }, { 50, 15 } };

static void split_map(const struct vg_map *map, int quantum, uint8_t *restrict bytes)
{
    int count = map->width * map->height, previous = 0;
    uint64_t reciprocal = (1ULL << 32) / quantum + 1;
    for (int i = 0; i < count; i++) {
        /* Level 0 is "not measured". */
        int steps = map->steps[i];
        int level = steps == VG_NOT_MEASURED ? 0 : 1 + (int)((steps - INT16_MIN) * reciprocal >> 32);
        int change = level - previous, folded = change < 0 ? -2 * change - 1 : 2 * change;
        bytes[i] = (uint8_t)folded;
        bytes[count + i] = (uint8_t)(folded >> 8);
        previous = level;
    }
}

static void join_map(const uint8_t *bytes, int quantum, const struct vg_map *map)
{
    int count = map->width * map->height;
    uint16_t level = 0;
    for (int i = 0; i < count; i++) {
        int folded = bytes[i] | bytes[count + i] << 8;
        level += folded % 2 ? -(folded + 1) / 2 : folded / 2;
        int steps = (level - 1) * quantum + quantum / 2 + INT16_MIN;
        map->steps[i] = (int16_t)(level ? vg_clamp(steps, -INT16_MAX, INT16_MAX) : VG_NOT_MEASURED);
    }
}

/* `block` has room for the worst case. Returns the bytes used, or 0 if a library ran out of memory. */
static size_t pack_at(const struct vg_pictures *pictures, struct grade grade, tjhandle encoder, uint8_t *split,
                      uint8_t *block)
{
    const struct vg_map *map = &pictures->map;
    size_t split_size = 2 * (size_t)map->width * map->height;
    split_map(map, grade.quantum_steps, split);
    size_t map_size =
        ZSTD_compress(block + sizeof(struct header), ZSTD_compressBound(split_size), split, split_size, 1);
    if (ZSTD_isError(map_size))
        return 0;
    struct header header = { map->width, map->height, grade.quantum_steps, map_size, { 0 } };
    size_t used = sizeof header + map_size;
    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct vg_picture *small = &pictures->small[eye];
        const unsigned char *planes[] = { small->y.data, small->cb.data, small->cr.data };
        int strides[] = { small->y.stride, small->cb.stride, small->cr.stride };
        unsigned char *jpeg = block + used;
        unsigned long size = tjBufSize(map->width, map->height, TJSAMP_420);
        if (tjCompressFromYUVPlanes(encoder, planes, map->width, strides, map->height, TJSAMP_420, &jpeg, &size,
                                    grade.jpeg_quality, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT))
            return 0;
        used += header.eye_sizes[eye] = size;
    }
    memcpy(block, &header, sizeof header);
    return used;
}

enum vg_status vg_pictures_pack(const struct vg_pictures *pictures, struct vg_packed *packed, struct vg_error *error)
{
    const struct vg_map *map = &pictures->map;
    size_t split_size = 2 * (size_t)map->width * map->height, used = 0;
    uint8_t *split = malloc(split_size);
    uint8_t *block = malloc(sizeof(struct header) + ZSTD_compressBound(split_size) +
                            VG_EYES * tjBufSize(map->width, map->height, TJSAMP_420));
    tjhandle encoder = tjInitCompress();
    for (size_t i = 0; split && block && encoder && i < VG_COUNT(grades); i++) {
        used = pack_at(pictures, grades[i], encoder, split, block);
        if (used <= BUDGET_BYTES)
            break;
    }
    uint8_t *kept = used ? malloc(used) : NULL;
    *packed = (struct vg_packed){ kept ? memcpy(kept, block, used) : NULL, used };
    if (encoder)
        tjDestroy(encoder);
    free(split);
    free(block);
    return packed->data ? VG_OK : vg_fail_memory(error);
}

static enum vg_status damaged(struct vg_error *error)
{
    return vg_fail(error, VG_STORE_DAMAGED, "this frame's stored pictures are damaged; submit the clip again");
}

static enum vg_status unpack_map(const struct header *header, const uint8_t *bytes, struct vg_map *map,
                                 struct vg_error *error)
{
    if (vg_map_alloc(map, header->width, header->height, error))
        return VG_NO_MEMORY;
    size_t split_size = 2 * (size_t)header->width * header->height;
    uint8_t *split = malloc(split_size);
    if (!split)
        return vg_fail_memory(error);
    bool whole = ZSTD_decompress(split, split_size, bytes, header->map_size) == split_size;
    if (whole)
        join_map(split, (int)header->quantum_steps, map);
    free(split);
    return whole ? VG_OK : damaged(error);
}

static enum vg_status unpack_eye(const struct header *header, const uint8_t *bytes, size_t size,
                                 struct vg_picture *small, struct vg_error *error)
{
    if (vg_picture_alloc(small, header->width, header->height, error))
        return VG_NO_MEMORY;
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return vg_fail_memory(error);
    unsigned char *planes[] = { small->y.data, small->cb.data, small->cr.data };
    int strides[] = { small->y.stride, small->cb.stride, small->cr.stride };
    int width = 0, height = 0, sampling = 0, space;
    bool whole = tjDecompressHeader3(decoder, bytes, size, &width, &height, &sampling, &space) == 0 &&
                 width == header->width && height == header->height && sampling == TJSAMP_420 &&
                 tjDecompressToYUVPlanes(decoder, bytes, size, planes, width, strides, height, TJFLAG_ACCURATEDCT) == 0;
    tjDestroy(decoder);
    return whole ? VG_OK : damaged(error);
}

static bool header_fits(const struct header *header, size_t size)
{
    return header->width && header->height && header->width % 2 == 0 && header->height % 2 == 0 &&
           (size_t)header->width * header->height <= MAX_PIXELS && header->quantum_steps &&
           header->quantum_steps <= VG_STEPS_PER_PERCENT &&
           sizeof *header + header->map_size + header->eye_sizes[VG_LEFT] + header->eye_sizes[VG_RIGHT] == size;
}

enum vg_status vg_pictures_unpack(const struct vg_packed *packed, struct vg_pictures *pictures, struct vg_error *error)
{
    *pictures = (struct vg_pictures){ 0 };
    struct header header;
    if (packed->size < sizeof header)
        return damaged(error);
    memcpy(&header, packed->data, sizeof header);
    if (!header_fits(&header, packed->size))
        return damaged(error);

    const uint8_t *bytes = packed->data + sizeof header;
    enum vg_status status = unpack_map(&header, bytes, &pictures->map, error);
    bytes += header.map_size;
    for (int eye = 0; !status && eye < VG_EYES; bytes += header.eye_sizes[eye++])
        status = unpack_eye(&header, bytes, header.eye_sizes[eye], &pictures->small[eye], error);
    if (status)
        vg_pictures_free(pictures);
    return status;
}

void vg_pictures_free(struct vg_pictures *pictures)
{
    vg_map_free(&pictures->map);
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_picture_free(&pictures->small[eye]);
}
