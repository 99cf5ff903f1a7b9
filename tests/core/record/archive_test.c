/* Appending to an archive and reading it back, also after a crash, a failed write and expiry. */
#include "core/record/archive.h"
#include "core/util/arithmetic.h"
#include "tests/support/random.h"
#include "tests/support/records.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HEADER_BYTES = 4096, PICTURE_BYTES = 16, RECORD_BYTES = sizeof(struct vg_record) };

static struct vg_error error;

static enum vg_status append_next(struct vg_archive *archive)
{
    int64_t words[2] = { vg_archive_count(archive), 0 };
    struct vg_record record = record_of_planes((int)words[0], -1, 0.5F, 1);
    return vg_archive_append(archive, &record, &(struct vg_packed_pictures){ (uint8_t *)words, PICTURE_BYTES }, &error);
}

/* Appends until the archive has `count` frames, and returns how many it had. */
static int64_t fill(int64_t trusted, int count)
{
    struct vg_archive *archive;
    cr_assert(!vg_archive_open(&archive, scratch("."), trusted, &error), "%s", error.detail);

    int64_t initial = vg_archive_count(archive);
    while (vg_archive_count(archive) < count && !append_next(archive))
        ;
    vg_archive_close(archive);
    return initial;
}

static void expect_frames(int64_t first, int64_t count)
{
    struct vg_records records;
    cr_assert(!vg_records_open_all(&records, scratch("."), &error), "%s", error.detail);
    cr_assert(records.first == first && records.count == count);

    int wrong = 0;
    for (int64_t i = 0; i < count; i++)
        wrong += records.items[i].moment.source_frame != first + i;
    vg_records_close(&records);

    struct vg_record record;
    struct vg_packed_pictures pictures;
    int64_t last = first + count - 1;
    cr_assert(!wrong && !vg_archive_read(scratch("."), last, &record, &pictures, &error));
    cr_expect(pictures.size == PICTURE_BYTES && memcmp(pictures.data, &last, sizeof last) == 0);
    free(pictures.data);
}

static void corrupt(const char *name, off_t offset)
{
    int file = open(scratch("%s", name), O_WRONLY);
    cr_assert(pwrite(file, "\xff\xfe", 2, offset) == 2);
    close(file);
}

Test(archive, frames_read_back_in_order_across_segments)
{
    cr_expect_eq(fill(0, 8192), 0);
    cr_expect_eq(fill(8000, 8300), 8192);
    cr_expect(!vg_archive_sync(scratch("."), 0, &error));
    expect_frames(0, 8300);

    struct vg_records page;
    cr_assert(!vg_records_open(&page, scratch("."), 8190, 5, &error));
    cr_expect(page.count == 5 && page.total == 8300 && page.items[4].moment.source_frame == 8194);
    vg_records_close(&page);
    cr_assert(!vg_records_open(&page, scratch("."), 9000, 5, &error));
    cr_expect_eq(page.count, 0);
}

Test(archive, files_torn_anywhere_resume_after_the_last_intact_frame)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 20; trial++) {
        fill(0, 520);
        int records = random_below(&seed, 520 * RECORD_BYTES), pictures = random_below(&seed, 512 * PICTURE_BYTES);
        cr_assert(!truncate(scratch("records-000000000000"), HEADER_BYTES + records) &&
                  !truncate(scratch("pictures-000000000000"), pictures));

        cr_assert_eq(fill(0, 515), vg_min(records / RECORD_BYTES, pictures / PICTURE_BYTES));
        expect_frames(0, 515);
    }
}

Test(archive, a_segment_torn_in_its_header_starts_again)
{
    const off_t sizes[] = { 0, 5, 10, 13, 16, 2000 };
    for (size_t i = 0; i < VG_COUNT(sizes); i++) {
        fill(0, 3);
        cr_assert(!truncate(scratch("records-000000000000"), sizes[i]));
        cr_assert_eq(fill(3, 3), 0);
        expect_frames(0, 3);
    }
}

Test(archive, a_corrupt_frame_is_never_judged)
{
    fill(0, 10);
    corrupt("records-000000000000", HEADER_BYTES + 7 * RECORD_BYTES + 100);
    corrupt("pictures-000000000000", 3 * PICTURE_BYTES);

    struct vg_records records;
    struct vg_record record;
    struct vg_packed_pictures pictures;
    cr_expect_eq(vg_records_open_all(&records, scratch("."), &error), VG_STORE_DAMAGED);
    cr_expect(strstr(error.detail, "frame 7") != NULL);
    cr_expect_eq(vg_archive_read(scratch("."), 3, &record, &pictures, &error), VG_STORE_DAMAGED);
    cr_expect_eq(fill(0, 0), 3);
}

Test(archive, a_failed_write_can_be_tried_again)
{
    struct vg_archive *archive;
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    cr_assert(!vg_archive_open(&archive, scratch("."), 0, &error) && !append_next(archive));

    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ HEADER_BYTES + RECORD_BYTES + 500, limit.rlim_max });
    enum vg_status status = append_next(archive);
    setrlimit(RLIMIT_FSIZE, &limit);
    cr_expect_eq(status, VG_IO_FAILED);
    expect_frames(0, 1);

    cr_expect(!append_next(archive));
    expect_frames(0, 2);
    vg_archive_close(archive);
}

Test(archive, expired_frames_say_so_and_the_rest_go_on)
{
    fill(0, 9300);
    vg_archive_expire(scratch("."), 8200, 9000);
    expect_frames(8192, 9300 - 8192);

    struct vg_record record;
    struct vg_packed_pictures pictures;
    cr_expect_eq(vg_archive_read(scratch("."), 8191, &record, &pictures, &error), VG_EXPIRED);
    cr_expect_eq(vg_archive_read(scratch("."), 8703, &record, &pictures, &error), VG_EXPIRED);
    cr_expect_eq(vg_archive_read(scratch("."), 9300, &record, &pictures, &error), VG_NOT_FOUND);
    cr_expect_eq(fill(0, 9301), 9300);
}

Test(archive, a_record_that_cannot_be_judged_is_damaged_whatever_its_checksum)
{
    struct vg_record records[] = { record_of_planes(0, -1, 0.5F, 1), record_of_planes(INT32_MAX, -1, 0.5F, 1) };
    records[0].distribution.cells[0] = 9000;

    for (int i = 0; i < 2; i++) {
        struct vg_archive *writer;
        struct vg_records read;
        cr_assert(!vg_archive_erase(scratch("."), &error) && !vg_archive_open(&writer, scratch("."), 0, &error));
        cr_assert(!vg_archive_append(writer, &records[i], &(struct vg_packed_pictures){ 0 }, &error));
        vg_archive_close(writer);
        cr_expect_eq(vg_records_open_all(&read, scratch("."), &error), VG_STORE_DAMAGED, "record %d", i);
    }
}
