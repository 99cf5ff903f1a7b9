#include "core/record/record.h"

#include <assert.h>
#include <string.h>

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

void vg_record_read(struct vg_record *record, const void *bytes, size_t size)
{
    *record = (struct vg_record){ 0 };
    memcpy(record, bytes, size < sizeof *record ? size : sizeof *record);
}

/* Judging relies on the first and last cells being the minimum and the maximum. */
static bool is_ascending(const int16_t cells[VG_CELLS])
{
    int16_t descends = 0;
#pragma omp simd reduction(| : descends)
    for (int cell = 1; cell < VG_CELLS; cell++)
        descends |= cells[cell] < cells[cell - 1];
    return !descends;
}

bool vg_record_is_valid(const struct vg_record *record)
{
    struct vg_timecode timecode = record->moment.timecode;
    return record->reason < VG_REASON_COUNT && timecode.rate_num > 0 && timecode.rate_den > 0 &&
           timecode.frames < INT32_MAX && isfinite(record->moment.time_s) && is_ascending(record->distribution.cells);
}
