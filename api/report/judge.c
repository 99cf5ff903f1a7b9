#include "api/json/shapes.h"
#include "api/options/options.h"
#include "api/report/report.h"
#include "core/record/archive.h"

enum vg_status vg_result_judge(const struct vg_result *result, json_t **members, struct vg_error *error)
{
    struct vg_viewing viewing = vg_options_viewing(result->options);
    struct vg_records records;
    struct vg_summary summary;
    const char *verdict;
    *members = NULL;
    if (vg_records_open_all(&records, result->folder, error))
        return error->status;
    int64_t first = records.first;
    enum vg_status status = vg_summarise(records.items, records.count, &viewing, &summary, error);
    vg_records_close(&records);
    if (status || vg_report_verdict(result, &verdict, error))
        return error->status;
    summary.lowest_frame += first;
    *members = json_pack("{so so ss}", "viewing", vg_json_viewing(&viewing), "summary", vg_json_summary(&summary),
                         "verdict", verdict);
    return *members ? VG_OK : vg_fail_memory(error);
}
