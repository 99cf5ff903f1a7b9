#include "core/media/demux/half_written.h"

#include "core/media/demux/zeros.h"

enum {
    SAMPLE_BYTES = 4096,
    MIN_LOST_DIVISOR = 50,   /* a fiftieth of the file: the edge of a picture on black seldom moves as far in a frame */
    MAX_MOTION_DIVISOR = 10, /* and never a tenth */
};

/* 0 if it cannot be read. */
static int64_t written_bytes(const struct vg_file *file)
{
    int64_t start;
    return vg_zero_tail_find(file, (struct vg_heartbeat){ 0 }, &start) ? start : 0;
}

/* The SAMPLE_BYTES before `end`. What cannot be read is left as zeros. */
struct sample {
    uint8_t bytes[SAMPLE_BYTES];
};

static struct sample sample_before(const struct vg_file *file, int64_t end)
{
    struct sample sample = { 0 };
    if (end >= SAMPLE_BYTES)
        vg_file_read(file, end - SAMPLE_BYTES, sample.bytes, SAMPLE_BYTES);
    return sample;
}

/* Whether the zeros from `start` cut through a picture, unlike those after a small object on black, or those of a
 * letterbox, whose upper bar is as deep. The upper bar is sampled late, to stay clear of the header. With hardly more
 * than a header it is a black frame, which may be meant. */
static bool cuts_through_picture(const struct vg_file *file, int64_t start)
{
    int64_t margin = file->size / MIN_LOST_DIVISOR;
    if (start <= margin || start + margin > file->size)
        return false;

    int64_t in_upper_bar = (file->size - start) * 3 / 4;
    bool is_letterbox = in_upper_bar >= SAMPLE_BYTES && in_upper_bar < start &&
                        vg_is_all_zeros(sample_before(file, in_upper_bar).bytes, SAMPLE_BYTES);
    return !is_letterbox && vg_is_mostly_nonzero(sample_before(file, start).bytes, SAMPLE_BYTES);
}

/* How far that frame's file is written; 0 unless it has this size. */
static int64_t written_in_frame(const struct vg_location *pattern, int number, int64_t size)
{
    char path[PATH_MAX];
    struct vg_location location = vg_sequence_frame(pattern, number, path);
    struct vg_file file;

    bool comparable = !vg_file_open(&location, &file, &(struct vg_error){ 0 }) && file.size == size;
    int64_t written = comparable ? written_bytes(&file) : 0;
    vg_file_close(&file);
    return written;
}

/* How far the frames beside it say that this one should be written. The first and the last have them on one side only,
 * so an edge that is already moving there is expected to move on. */
static int64_t expected_bytes(const struct vg_location *pattern, int number, struct vg_number_span span, int64_t size)
{
    int inward = number == span.first ? 1 : -1;
    int64_t beside = written_in_frame(pattern, number + inward, size);
    if (number != span.first && number != span.last) {
        int64_t after = written_in_frame(pattern, number + 1, size);
        return FFMIN(beside, after);
    }
    if (span.last - span.first < 2)
        return beside;

    int64_t motion = written_in_frame(pattern, number + 2 * inward, size) - beside;
    return beside - av_clip64(motion, 0, size / MAX_MOTION_DIVISOR);
}

bool vg_still_is_half_written(const struct vg_file *file)
{
    int64_t start = written_bytes(file);
    return vg_zeros_begin_a_page(start) && cuts_through_picture(file, start);
}

bool vg_picture_is_half_written(const struct vg_file *file, const struct vg_location *pattern, int number,
                                struct vg_number_span span)
{
    if (span.first == span.last)
        return vg_still_is_half_written(file);

    int64_t start = written_bytes(file);
    return cuts_through_picture(file, start) &&
           start + file->size / MIN_LOST_DIVISOR <= expected_bytes(pattern, number, span, file->size);
}
