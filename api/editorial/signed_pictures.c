#include "api/editorial/signed_pictures.h"

#include "api/json/json.h"
#include "core/record/thumbnail.h"

#include <gnutls/gnutls.h>

enum { PICTURES = 3 };

/* Of the gradients. It allows for a new grade or convergence. Two landscapes with one horizon reach 0.6. */
static const double SAME_SHOT_CORRELATION = 0.75;

/* NULL if the review lacks that frame, or it is blank. */
static const uint8_t *thumbnail_at(const struct vg_review *review, struct vg_span timecodes, int index)
{
    int64_t timecode = timecodes.first + index * (timecodes.last - timecodes.first) / (PICTURES - 1);
    struct vg_span frames = vg_span_frames(review, (struct vg_span){ timecode, timecode });
    if (!vg_span_length(frames))
        return NULL;

    const struct vg_record *record = &review->records[frames.first];
    return vg_thumbnail_is_blank(record) ? NULL : vg_thumbnail_of(record);
}

static json_t *thumbnail_json(const uint8_t *thumbnail)
{
    if (!thumbnail)
        return json_null();

    char text[2 * VG_THUMBNAIL_CELLS + 1];
    gnutls_hex_encode(&(gnutls_datum_t){ (uint8_t *)thumbnail, VG_THUMBNAIL_CELLS }, text, &(size_t){ sizeof text });
    return json_string(text);
}

json_t *vg_json_signed_pictures(const struct vg_review *review, struct vg_span timecodes)
{
    json_t *thumbnails = json_array();
    for (int i = 0; i < PICTURES; i++)
        thumbnails = vg_json_push(thumbnails, thumbnail_json(thumbnail_at(review, timecodes, i)));
    return thumbnails;
}

/* Text that is no thumbnail is unlike any picture. */
static bool is_alike(const json_t *text, const uint8_t *thumbnail)
{
    gnutls_datum_t hex = { (uint8_t *)json_string_value(text), (unsigned)json_string_length(text) };
    uint8_t signed_on[VG_THUMBNAIL_CELLS];
    size_t size = sizeof signed_on;

    return gnutls_hex_decode(&hex, signed_on, &size) == 0 && size == sizeof signed_on &&
           vg_thumbnail_shifted_correlation(signed_on, thumbnail) >= SAME_SHOT_CORRELATION;
}

bool vg_signed_pictures_differ(const json_t *thumbnails, const struct vg_review *review, struct vg_span timecodes)
{
    for (int i = 0; i < PICTURES; i++) {
        const json_t *text = json_array_get(thumbnails, (size_t)i);
        const uint8_t *thumbnail = thumbnail_at(review, timecodes, i);
        if (json_is_string(text) && thumbnail && !is_alike(text, thumbnail))
            return true;
    }
    return false;
}
