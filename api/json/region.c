#include "api/json/region.h"

#include "api/json/json.h"
#include "api/json/shapes.h"

#include <stdlib.h>
#include <string.h>

/* Shares that were rounded, such as 0.667 and 0.334, may add up to this much over 1. */
static const double ROUNDING_SHARE = 0.002;
static const double MIN_SIDE_SHARE = 0.001;

static bool read_numbers(const char *text, double numbers[4])
{
    for (int i = 0; i < 4; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text)
            return false;

        text = end + strspn(end, " ");
        if (*text++ != (i < 3 ? ',' : '\0'))
            return false;
    }
    return true;
}

static bool lies_in_eye(double start, double length)
{
    return start >= 0 && length >= MIN_SIDE_SHARE && start + length <= 1 + ROUNDING_SHARE;
}

enum vg_status vg_region_from_options(const json_t *options, struct vg_place *region, struct vg_error *error)
{
    *region = (struct vg_place){ 0 };
    const char *text = vg_json_get_text(options, "region");
    if (!text)
        return VG_OK;

    double numbers[4];
    if (!read_numbers(text, numbers) || !lies_in_eye(numbers[0], numbers[2]) || !lies_in_eye(numbers[1], numbers[3]))
        return vg_fail(
            error, VG_BAD_OPTION,
            "region cannot be \"%.80s\"; give X,Y,W,H in shares of the eye from its top left, with X + W and "
            "Y + H at most 1, such as 0.2,0.85,0.6,0.1",
            text);

    *region = (struct vg_place){ (float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3] };
    return VG_OK;
}

json_t *vg_json_region(struct vg_place region)
{
    /* clang-format off */
    return json_pack("{so so so so}",
        "x", vg_json_number(region.x, 4),
        "y", vg_json_number(region.y, 4),
        "width", vg_json_number(region.width, 4),
        "height", vg_json_number(region.height, 4));
    /* clang-format on */
}

json_t *vg_json_frame_in_region(json_t *frame, const struct vg_record *record, const struct vg_viewing *viewing,
                                struct vg_place region)
{
    if (region.width == 0 || !vg_record_is_measured(record))
        return frame;

    struct vg_depth_range range = vg_region_depth(record, region);
    return vg_json_join(frame,
                        vg_json_region_depth(viewing, vg_shifted(viewing, range.near), vg_shifted(viewing, range.far)));
}
