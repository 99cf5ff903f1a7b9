#include "daemon/store/editorial.h"

#include "api/json/json.h"
#include "daemon/store/store.h"

/* The column `terms` has these members: see migrations.c. */
#define HAS_SAME_TERMS                                                                                                 \
    "job = :job AND terms = json_extract(:waiver,"                                                                     \
    "  '$.type', '$.first_frame', '$.last_frame', '$.up_to', '$.unit', '$.note', '$.by')"

static json_t *job_parameter(const char *id)
{
    return json_pack("{so}", "job", vg_json_text(id));
}

enum vg_status vg_store_find_editorial(struct vg_database *store, const char *id, struct vg_job_editorial *editorial,
                                       struct vg_error *error)
{
    vg_job_editorial_free(editorial);
    json_t *row = vg_database_read_row(store,
                                       "SELECT waiver_revision, (SELECT edit FROM edits WHERE id = :job) AS edit,"
                                       "  (SELECT '[' || group_concat(waiver) || ']' FROM"
                                       "    (SELECT waiver FROM waivers WHERE job = :job ORDER BY sequence)) AS waivers"
                                       " FROM jobs WHERE id = :job",
                                       job_parameter(id), error);
    if (!row)
        return error->status;
    if (json_is_null(row))
        return vg_fail_no_job(id, error);

    editorial->texts = row;
    editorial->waiver_revision = json_integer_value(json_object_get(row, "waiver_revision"));
    return VG_OK;
}

json_t *vg_store_count_waivers(struct vg_database *store, const char *id, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT count(*) AS count FROM waivers WHERE job = :job", job_parameter(id),
                                error);
}

json_t *vg_store_waiver_holders(struct vg_database *store, const char *id, const char *waiver_id,
                                struct vg_error *error)
{
    return vg_database_read(store, "SELECT job FROM waivers WHERE id = :id AND instr(lineage, :job) ORDER BY sequence",
                            vg_json_join(job_parameter(id), json_pack("{ss}", "id", waiver_id)), error);
}

static json_t *waiver_parameters(const char *id, const json_t *waiver)
{
    return vg_json_join(job_parameter(id), json_pack("{so}", "waiver", json_deep_copy(waiver)));
}

json_t *vg_store_find_same_waiver(struct vg_database *store, const char *id, const json_t *waiver,
                                  struct vg_error *error)
{
    return vg_database_read_row(store,
                                "SELECT waiver FROM waivers WHERE " HAS_SAME_TERMS " ORDER BY sequence DESC LIMIT 1",
                                waiver_parameters(id, waiver), error);
}

void vg_store_add_waiver(struct vg_database *store, const char *id, const json_t *waiver, vg_done_callback *done,
                         void *context)
{
    vg_database_write(store,
                      "INSERT INTO waivers (job, id, lineage, waiver)"
                      " SELECT id, json_extract(:waiver, '$.id'), id, :waiver FROM jobs WHERE id = :job"
                      "  AND NOT EXISTS (SELECT 1 FROM waivers WHERE " HAS_SAME_TERMS
                      "    AND json_extract(waiver, '$.withdrawn_at') IS NULL)",
                      waiver_parameters(id, waiver), done, context);
}

void vg_store_withdraw_waiver(struct vg_database *store, const char *id, const json_t *withdrawal,
                              vg_done_callback *done, void *context)
{
    vg_database_write(store,
                      "UPDATE waivers"
                      " SET waiver = json_set(waiver, '$.withdrawn_at', :withdrawn_at, '$.withdrawn_by', :withdrawn_by)"
                      " WHERE id = :id AND instr(lineage, :job) AND json_extract(waiver, '$.withdrawn_at') IS NULL",
                      vg_json_join(job_parameter(id), json_deep_copy(withdrawal)), done, context);
}
