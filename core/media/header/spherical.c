#include "core/media/header/spherical.h"

#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE_BYTES = 128 }; /* with the white space before it */

struct xml {
    const char *text;
    size_t size;
};

/* After a version and flags, the shares that are cropped from the top, bottom, left and right, in 0.32 fixed point. */
enum vg_projection_tag vg_spherical_read_bounds(struct vg_element bounds)
{
    double cropped[4];
    for (int i = 0; i < 4; i++)
        cropped[i] = (double)vg_element_number(bounds, 4 + 4 * i, 4) / 0x1p32;

    return vg_equirect_covering(1 - cropped[2] - cropped[3], 1 - cropped[0] - cropped[1]);
}

/* Copies the start of a property's value, or leaves it empty. RDF may write a property as an element or as an
 * attribute. It is searched for, and not parsed, since players accept these tags where they are not well-formed XML. */
static void read_property(struct xml xml, const char *name, char value[MAX_VALUE_BYTES])
{
    static const char *const prefixes[] = { "GSpherical", "GPano" };
    *value = '\0';

    for (size_t i = 0; i < VG_COUNT(prefixes); i++) {
        char key[64], rest[MAX_VALUE_BYTES] = "";
        size_t length = (size_t)snprintf(key, sizeof key, "%s:%s", prefixes[i], name);
        const char *found = memmem(xml.text, xml.size, key, length);
        if (!found)
            continue;

        size_t start = (size_t)(found - xml.text) + length;
        memcpy(rest, xml.text + start, FFMIN(xml.size - start, sizeof rest - 1));
        av_strlcpy(value, rest + strspn(rest, ">=\"' \t\r\n"), MAX_VALUE_BYTES);
    }
}

/* A picture that does not give both sizes is not cropped. */
static double read_share(struct xml xml, const char *part_name, const char *whole_name)
{
    char part[MAX_VALUE_BYTES], whole[MAX_VALUE_BYTES];
    read_property(xml, part_name, part);
    read_property(xml, whole_name, whole);

    long part_px = strtol(part, NULL, 10), whole_px = strtol(whole, NULL, 10);
    return part_px > 0 && whole_px > 0 ? (double)part_px / (double)whole_px : 1;
}

enum vg_projection_tag vg_spherical_read_xml(const char *text, size_t size)
{
    struct xml xml = { text, size };
    char type[MAX_VALUE_BYTES], spherical[MAX_VALUE_BYTES];
    read_property(xml, "ProjectionType", type);
    read_property(xml, "Spherical", spherical);

    if (!*type || av_stristart(spherical, "false", NULL))
        return VG_TAGGED_NOTHING;
    if (av_stristart(type, "rectilinear", NULL))
        return VG_TAGGED_FLAT;
    if (av_stristart(type, "cylindrical", NULL))
        return VG_TAGGED_CYLINDRICAL;
    if (!av_stristart(type, "equirectangular", NULL))
        return VG_TAGGED_UNKNOWN;

    return vg_equirect_covering(read_share(xml, "CroppedAreaImageWidthPixels", "FullPanoWidthPixels"),
                                read_share(xml, "CroppedAreaImageHeightPixels", "FullPanoHeightPixels"));
}
