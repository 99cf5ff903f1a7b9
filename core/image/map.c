#include "core/image/map.h"

#include <stdlib.h>

enum vg_status vg_map_alloc(struct vg_map *map, int width, int height, struct vg_error *error)
{
    *map = (struct vg_map){ width, height, malloc(sizeof *map->steps * width * height) };
    if (!map->steps)
        return vg_fail_memory(error);

    vg_map_clear(map);
    return VG_OK;
}

void vg_map_clear(struct vg_map *map)
{
    for (int i = 0, count = map->width * map->height; i < count; i++)
        map->steps[i] = VG_NOT_MEASURED;
}

void vg_map_free(struct vg_map *map)
{
    free(map->steps);
    *map = (struct vg_map){ 0 };
}
