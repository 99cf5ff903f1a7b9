#include "api/report/planned.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "api/report/plan_cache.h"
#include "api/report/profiles.h"
#include "core/correct/solve/solve.h"

#include <string.h>
#include <sys/mman.h>

static enum vg_status digest_context(const struct vg_result *result, unsigned char digest[VG_SHA256_BYTES],
                                     struct vg_error *error)
{
    json_t *context = json_pack("[O? O? O?]", vg_result_input(result), result->edit, result->waivers);
    char *text = json_dumps(context, JSON_COMPACT);
    bool failed = !text || gnutls_hash_fast(GNUTLS_DIG_SHA256, text, strlen(text), digest) < 0;

    free(text);
    json_decref(context);
    return failed ? vg_fail_memory(error) : VG_OK;
}

/* Reads one record at most, so that finding a cached plan is quick. */
static enum vg_status make_key(const struct vg_result *result, struct vg_viewing viewing, struct vg_plan_key *key,
                               struct vg_error *error)
{
    struct vg_profile profile;
    struct vg_records stored;
    struct vg_record last = { 0 };
    if (vg_profile_load(&profile, vg_json_get_text(result->options, "profile"), result->profile_dir, error) ||
        vg_records_open(&stored, result->folder, 0, 0, error) ||
        (stored.total > stored.oldest && vg_archive_read_record(result->folder, stored.total - 1, &last, error)))
        return error->status;

    *key = (struct vg_plan_key){
        .oldest = stored.oldest,
        .total = stored.total,
        .last_crc = last.storage.crc,
        .headset_fov_deg = viewing.field.fov_deg,
        .limits = vg_limits_for(&viewing),
    };
    snprintf(key->folder, sizeof key->folder, "%s", result->folder);
    for (int type = 0; type < vg_finding_type_count; type++) {
        key->rules[type].bounds = vg_bounds_for(&profile, type, &viewing);
        key->rules[type].allow_s = profile.rules[type].allow_s;
        key->rules[type].fail_after_s = profile.rules[type].fail_after_s;
    }
    return digest_context(result, key->context, error);
}

static enum vg_status solve(const struct vg_result *result, struct vg_viewing viewing, struct vg_corrections *plan,
                            struct vg_error *error)
{
    struct vg_records records;
    if (vg_records_open_all(&records, result->folder, error))
        return error->status;

    struct vg_footage footage = vg_result_footage(result, &records, 0);
    struct vg_profile profile;
    struct vg_placement placement = { 0 };
    struct vg_review review;
    struct vg_solution solution = { 0 };
    bool failed = vg_result_review(result, &footage, viewing, &profile, &placement, &review, error) ||
                  vg_solve_corrections(&review, &footage, &solution, error);

    *plan = solution.plan;
    free(solution.outcomes);
    vg_review_close(&review);
    vg_placement_close(&placement);
    vg_records_close(&records);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_result_plan(const struct vg_result *result, struct vg_corrections *plan, struct vg_error *error)
{
    *plan = (struct vg_corrections){ 0 };
    struct vg_viewing viewing = vg_result_viewing(result);
    viewing.shift_percent = 0;

    struct vg_plan_key key;
    if (make_key(result, viewing, &key, error))
        return error->status;
    if (vg_plan_cache_get(&key, plan))
        return VG_OK;

    if (solve(result, viewing, plan, error))
        return error->status;
    vg_plan_cache_put(&key, plan);
    return VG_OK;
}

enum vg_status vg_records_correct(struct vg_records *records, const struct vg_result *result,
                                  const struct vg_corrections *plan, struct vg_error *error)
{
    if (!records->count)
        return VG_OK;

    /* A frame that is brought into sync depends on the rest of its shot. */
    struct vg_records all = { 0 };
    bool needs_all = records->count < records->total - records->oldest && vg_corrections_change_sync(plan);
    if (needs_all && vg_records_open_all(&all, result->folder, error))
        return error->status;
    needs_all &= all.first <= records->first;

    struct vg_records corrected = *records;
    corrected.mapping_size = records->count * sizeof *records->items;
    corrected.mapping = mmap(NULL, corrected.mapping_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (corrected.mapping != MAP_FAILED) {
        struct vg_footage footage = vg_result_footage(result, needs_all ? &all : records, 0);
        madvise(corrected.mapping, corrected.mapping_size, MADV_HUGEPAGE);
        vg_correct_records(plan, &footage, records->first, records->count, corrected.mapping);

        corrected.items = corrected.mapping;
        vg_records_close(records);
        *records = corrected;
    }

    vg_records_close(&all);
    return corrected.mapping == MAP_FAILED ? vg_fail_memory(error) : VG_OK;
}

enum vg_status vg_result_records(const struct vg_result *result, int64_t first, int64_t limit,
                                 struct vg_records *records, struct vg_error *error)
{
    *records = (struct vg_records){ 0 };
    if (vg_viewing_check(result->options, vg_result_input(result), error) ||
        vg_records_open(records, result->folder, first, limit, error))
        return error->status;
    if (!vg_result_viewing(result).corrected)
        return VG_OK;

    struct vg_corrections plan;
    bool failed = vg_result_plan(result, &plan, error) || vg_records_correct(records, result, &plan, error);
    vg_corrections_free(&plan);
    if (failed)
        vg_records_close(records);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_frame_correction(const struct vg_result *result, struct vg_correction *correction,
                                   int64_t sources[VG_EYES], struct vg_error *error)
{
    if (vg_viewing_check(result->options, vg_result_input(result), error))
        return error->status;

    struct vg_corrections plan = { 0 };
    enum vg_status status = vg_result_viewing(result).corrected ? vg_result_plan(result, &plan, error) : VG_OK;

    /* A solved plan ends with the clip. */
    *correction = vg_correction_at(&plan, result->frame, vg_input_aspect(vg_result_input(result)));
    correction->vr180_height_deg = vg_input_vr180_height_deg(vg_result_input(result));
    vg_correction_sources(&plan, result->frame, INT64_MAX, sources);
    vg_corrections_free(&plan);
    return status;
}
