#include "daemon/store/checkpoint.h"

#include "core/util/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

/* The file that stands for a live job's expired frames. */
struct totals_file {
    struct vg_totals tally;
    uint64_t crc;
};

static uint64_t crc_of(const struct vg_totals *tally)
{
    return crc32(0, (const Bytef *)tally, sizeof *tally);
}

static enum vg_status save_totals(const char *folder, const struct vg_totals *tally, struct vg_error *error)
{
    struct totals_file *totals = malloc(sizeof *totals);
    if (!totals)
        return vg_fail_memory(error);
    totals->tally = *tally;
    totals->crc = crc_of(&totals->tally);
    char path[PATH_MAX];
    enum vg_status status = vg_file_replace(vg_path_join(path, folder, "totals"), 0600, totals, sizeof *totals, error);
    free(totals);
    return status;
}

/* Leaves the tally as it is if there is no sound file. */
static void load_totals(const char *folder, struct vg_totals *tally)
{
    char path[PATH_MAX];
    FILE *file = fopen(vg_path_join(path, folder, "totals"), "re");
    if (!file)
        return;
    struct totals_file *totals = malloc(sizeof *totals);
    if (totals && fread(totals, sizeof *totals, 1, file) == 1 && totals->crc == crc_of(&totals->tally))
        *tally = totals->tally;
    free(totals);
    fclose(file);
}

enum vg_status vg_checkpoint_recover(const char *folder, int64_t synced, int64_t *count, struct vg_error *error)
{
    struct vg_archive *archive;
    if (vg_folder_make(folder, error) || vg_archive_open(&archive, folder, synced, error))
        return error->status;
    *count = vg_archive_count(archive);
    vg_archive_close(archive);
    return VG_OK;
}

static enum vg_status tally_up(const char *folder, int64_t count, struct vg_totals *tally, struct vg_error *error)
{
    enum { PAGE = 4096 };
    load_totals(folder, tally);
    while (tally->sums.frames < count) {
        struct vg_records records;
        if (vg_records_open(&records, folder, tally->sums.frames, PAGE, error))
            return error->status;
        bool whole = records.count > 0 && records.first == tally->sums.frames;
        for (int64_t i = 0; whole && i < records.count; i++)
            vg_totals_add(tally, &records.items[i]);
        vg_records_close(&records);
        if (!whole)
            return vg_fail(error, VG_STORE_DAMAGED, "some of the job's stored frames are gone; submit it again");
    }
    return VG_OK;
}

enum vg_status vg_checkpoint_resume(const char *folder, int64_t count, const struct vg_viewing *viewing,
                                    struct vg_archive **archive, struct vg_totals **tally, struct vg_error *error)
{
    if (vg_folder_make(folder, error) || vg_archive_open(archive, folder, count, error))
        return error->status;
    *tally = vg_totals_new(viewing);
    enum vg_status status =
        *tally ? tally_up(folder, vg_archive_count(*archive), *tally, error) : vg_fail_memory(error);
    if (status) {
        vg_archive_close(*archive);
        free(*tally);
        *archive = NULL;
        *tally = NULL;
    }
    return status;
}

static double time_of(const char *folder, int64_t index)
{
    struct vg_records records;
    struct vg_error error;
    if (vg_records_open(&records, folder, index, 1, &error))
        return -1;
    double time_s = records.count > 0 && records.first == index ? records.items[0].moment.time_s : -1;
    vg_records_close(&records);
    return time_s;
}

/* The first of the `count` frames that is within `window_s` of the last. Expired frames count as too old. */
static int64_t window_start(const char *folder, int64_t count, int window_s)
{
    double since_s = time_of(folder, count - 1) - window_s;
    int64_t low = 0, high = since_s > 0 ? count - 1 : 0;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (time_of(folder, middle) < since_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static enum vg_status expire(struct vg_checkpoint *checkpoint, struct vg_error *error)
{
    const char *folder = checkpoint->folder;
    int64_t numbers = window_start(folder, checkpoint->count, checkpoint->numbers_s);
    int64_t pictures = window_start(folder, checkpoint->count, checkpoint->pictures_s);
    enum vg_status status = numbers > 0 ? save_totals(folder, checkpoint->totals, error) : VG_OK;
    vg_archive_expire(folder, status ? 0 : numbers, pictures > numbers ? pictures : numbers);

    struct vg_records records;
    if (status || vg_records_open(&records, folder, 0, 0, error))
        return error->status;
    checkpoint->oldest = records.oldest;
    vg_records_close(&records);
    return VG_OK;
}

enum vg_status vg_checkpoint_write(struct vg_checkpoint *checkpoint, struct vg_error *error)
{
    enum vg_status status = vg_archive_sync(checkpoint->folder, checkpoint->synced, error);
    return !status && checkpoint->totals ? expire(checkpoint, error) : status;
}
