#include "api/report/json/waivers.h"

#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "api/report/assessment.h"

enum vg_status vg_waivers_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    if (!json_array_size(result->waivers))
        return vg_json_write_new(json_pack("{s[]}", "waivers"), out, error);

    struct vg_assessment assessment;
    enum vg_status status = vg_assessment_open(&assessment, result, error);
    if (!status) {
        json_t *waivers = vg_json_waivers(&assessment.placement, &assessment.review);
        status = vg_json_write_new(json_pack("{so}", "waivers", waivers), out, error);
    }

    vg_assessment_close(&assessment);
    return status;
}
