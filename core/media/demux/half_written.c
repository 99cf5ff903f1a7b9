#include "core/media/demux/half_written.h"

#include "core/media/demux/zeros.h"

enum {
    SAMPLE_BYTES = 4096,
    MIN_LOST_DIVISOR = 50, /* a fiftieth of the file: the edge of a picture on black moves less in a frame */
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

/* Whether that frame's file has the same size, and is written at least as far as `end`. */
static bool reaches(const struct vg_location *pattern, int number, int64_t size, int64_t end)
{
    char path[PATH_MAX];
    struct vg_location location = vg_sequence_frame(pattern, number, path);
    struct vg_file file;

    bool reached =
        !vg_file_open(&location, &file, &(struct vg_error){ 0 }) && file.size == size && written_bytes(&file) >= end;
    vg_file_close(&file);
    return reached;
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

    int64_t start = written_bytes(file), end = start + file->size / MIN_LOST_DIVISOR;
    return cuts_through_picture(file, start) &&
           (number == span.first || reaches(pattern, number - 1, file->size, end)) &&
           (number == span.last || reaches(pattern, number + 1, file->size, end));
}
