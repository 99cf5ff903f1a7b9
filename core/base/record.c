#include "core/base/record.h"

#include <assert.h>

static const struct {
    const char *code, *detail;
} reasons[VG_REASON_COUNT] = {
    [VG_MEASURED] = { "measured", "the frame was measured" },
    [VG_REASON_BLACK] = { "black", "the picture is black" },
    [VG_REASON_NO_DETAIL] = { "no-detail", "the picture has too little detail to match" },
    [VG_REASON_NO_MATCH] = { "no-match", "too little of one eye can be found in the other" },
    [VG_REASON_DAMAGED] = { "damaged", "the frame could not be decoded whole" },
    [VG_REASON_ONE_EYE_BLACK] = { "one-eye-black", "one eye is black while the other shows a picture" },
};

const char *vg_reason_code(enum vg_reason reason)
{
    assert(reason < VG_REASON_COUNT);
    return reasons[reason].code;
}

const char *vg_reason_detail(enum vg_reason reason)
{
    assert(reason < VG_REASON_COUNT);
    return reasons[reason].detail;
}

bool vg_record_is_sane(const struct vg_record *record)
{
    struct vg_timecode timecode = record->moment.timecode;
    return record->reason < VG_REASON_COUNT && timecode.rate_num > 0 && timecode.rate_den > 0 &&
           isfinite(record->moment.time_s);
}
